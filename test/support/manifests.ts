/** Small manifests of a chosen size. */

export function configMap(name: string, valueBytes: number, extra = '') {
  return `apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: ${name}\n${extra}data:\n  text: "${'x'.repeat(valueBytes)}"\n`;
}

/** A valid CRD, whose `spec` has the given properties in every version. */
export function crdOf(plural: string, ...propertiesByVersion: object[]) {
  const versions = propertiesByVersion.map((properties, index) => ({
    name: `v${index + 1}`,
    served: true,
    storage: index === 0,
    schema: { openAPIV3Schema: { type: 'object', properties: { spec: { type: 'object', properties } } } },
  }));
  const kind = plural[0].toUpperCase() + plural.slice(1, -1);
  const spec = { group: 'example.com', scope: 'Namespaced', names: { kind, plural }, versions };
  return {
    apiVersion: 'apiextensions.k8s.io/v1',
    kind: 'CustomResourceDefinition',
    metadata: { name: `${plural}.example.com` },
    spec,
  };
}

export const described = (bytes: number, letter = 'x') => ({ type: 'string', description: letter.repeat(bytes) });

export const indented = (text: string, columns: number) => text.replace(/^(?=.)/gm, ' '.repeat(columns));
