/** Small objects that between them have every field which the server treats in a way of its own. */
import { crdOf, described } from '../../support/manifests';

const LAST_APPLIED = 'kubectl.kubernetes.io/last-applied-configuration';
const text = { type: 'string' };
const named = { type: 'object', required: ['name'], properties: { name: text, quay: text } };
const keyed = { type: 'array', items: named, 'x-kubernetes-list-type': 'map', 'x-kubernetes-list-map-keys': ['name'] };
const times = (count: number, make) => Array.from({ length: count }, (_, index) => make(`n${index}`));

/** Every keyword, in use and with the value that Go leaves out. */
const KEYWORDS = {
  full: { ...described(3), title: '<é>', format: 'byte', pattern: '^a', minLength: 0, maxLength: 9, default: 'aaaa' },
  blank: { ...text, description: '', title: '', format: '', pattern: '', nullable: false, enum: [], default: null },
  chosen: { ...text, enum: ['a', 'b'], example: 'a', nullable: true, externalDocs: { url: 'u', description: '' } },
  bounded: {
    type: 'number',
    minimum: 0,
    maximum: 1e21,
    multipleOf: 0.5,
    exclusiveMinimum: true,
    exclusiveMaximum: false,
  },
  list: { type: 'array', items: { ...text, title: '' }, minItems: 0, maxItems: 5, uniqueItems: false },
  map: {
    type: 'object',
    additionalProperties: { ...text, title: '' },
    minProperties: 0,
    maxProperties: 3,
    required: [],
  },
  open: { type: 'object', additionalProperties: true, properties: {}, 'x-kubernetes-map-type': 'atomic' },
  either: { 'x-kubernetes-int-or-string': true, anyOf: [{ type: 'integer', title: '' }, text], allOf: [] },
  logic: {
    ...text,
    oneOf: [{ minLength: 1, format: '' }],
    allOf: [{ maxLength: 5, format: '' }],
    not: { pattern: 'b', format: '' },
  },
  embedded: { type: 'object', 'x-kubernetes-embedded-resource': true, 'x-kubernetes-preserve-unknown-fields': true },
  ruled: {
    type: 'integer',
    'x-kubernetes-int-or-string': false,
    'x-kubernetes-validations': [
      { rule: 'self > 0', message: '', messageExpression: '', fieldPath: '', reason: 'FieldValueForbidden' },
      { rule: 'self >= oldSelf', message: 'm', messageExpression: "'m'", optionalOldSelf: false },
    ],
  },
  keyed,
};

const COLUMNS = [
  { name: 'A', type: 'string', jsonPath: '.spec.a', priority: 0, format: '', description: '' },
  { name: 'B', type: 'string', jsonPath: '.spec.a', priority: 1, format: 'byte', description: 'b' },
];
const PER_VERSION = {
  additionalPrinterColumns: COLUMNS,
  selectableFields: [{ jsonPath: '.spec.a' }],
  subresources: {
    status: {},
    scale: { specReplicasPath: '.spec.n', statusReplicasPath: '.status.n', labelSelectorPath: '.status.s' },
  },
};
const webhook = (clientConfig: object) => ({
  strategy: 'Webhook',
  webhook: { conversionReviewVersions: ['v1'], clientConfig },
});

function inGroup(crd, group: string, approval: string) {
  crd.spec.group = group;
  crd.metadata = { name: `${crd.spec.names.plural}.${group}`, annotations: { 'api-approved.kubernetes.io': approval } };
}

const RESHAPES = {
  keywords: (crd) => (crd.spec.versions = crdOf('ferries', KEYWORDS).spec.versions),
  shared: (crd) => crd.spec.versions.forEach((version) => Object.assign(version, PER_VERSION)),
  apart(crd) {
    Object.assign(crd.spec.versions[1], PER_VERSION, { served: false, deprecated: true, deprecationWarning: 'w' });
    crd.spec.versions[0].schema.openAPIV3Schema.description = 'its own';
    crd.spec.versions.reverse()[0].name = 'v2alpha1';
  },
  metadata(crd) {
    const ownerReferences = [{ apiVersion: 'v1', kind: 'Namespace', name: 'default', uid: '1'.repeat(36) }];
    const annotations = { e: '<é>"\n', f: null };
    Object.assign(crd.metadata, {
      labels: { a: '' },
      annotations,
      finalizers: ['example.com/a'],
      ownerReferences,
      namespace: 'n',
    });
    const { plural } = crd.spec.names;
    Object.assign(crd.spec.names, {
      singular: `one${plural}`,
      listKind: `All${plural}`,
      shortNames: [`s${plural}`],
      categories: ['c'],
    });
  },
  empty(crd) {
    Object.assign(crd.metadata, { labels: {}, annotations: {}, finalizers: [], creationTimestamp: null });
    Object.assign(crd.spec, { preserveUnknownFields: false, conversion: null });
    crd.status = { acceptedNames: { kind: '', plural: '' }, conditions: [], storedVersions: [] };
  },
  exported: (crd) => (crd.metadata.annotations = { [LAST_APPLIED]: '{"kind":"CustomResourceDefinition"}' }),
  service: (crd) => (crd.spec.conversion = webhook({ service: { namespace: 'a', name: 'b', path: '/c' } })),
  placeholder: (crd) => (crd.spec.conversion = webhook({ url: 'https://127.0.0.1:1/c', caBundle: 'Cg\n==' })),
  approved: (crd) => inGroup(crd, 'example.k8s.io', 'https://example.com/1'),
  unapproved: (crd) => inGroup(crd, 'example.kubernetes.io', 'unapproved, "a trial"'),
};

/** Each with the key under which etcd has it. `tag` is one letter, which keeps the names of several sets apart. */
export function shapesOf(tag: string) {
  const crds = Object.entries(RESHAPES).map(([shape, reshape]) => {
    const crd = crdOf(`${shape}${tag}s`, { a: text }, { a: text });
    reshape(crd);
    return { shape, object: crd, key: `apiextensions.k8s.io/customresourcedefinitions/${crd.metadata.name}` };
  });
  const definition = crdOf(`line${tag}s`, {
    keyed,
    plain: { type: 'array', items: named },
    set: { type: 'array', items: text, 'x-kubernetes-list-type': 'set' },
    atomic: { type: 'object', additionalProperties: text, 'x-kubernetes-map-type': 'atomic' },
    byName: { type: 'object', additionalProperties: keyed },
  });
  Object.assign(definition.spec.versions[0], { subresources: { status: {} } });
  const stops = times(20, (name) => ({ name, quay: 'north' }));
  const pairs = (value: string) => Object.fromEntries(times(200, (name) => [name, value]));
  const container = { name: 'a', image: 'a', env: times(900, (name) => ({ name, value: 'a value' })) };
  const template = { metadata: { labels: { a: 'b' } }, spec: { containers: [container] } };
  const other = (shape: string, path: string, apiVersion: string, kind: string, rest: object) => ({
    shape,
    object: { apiVersion, kind, metadata: { name: tag }, ...rest },
    key: `${path}/default/${tag}`,
  });
  const others = [
    other('resource', `example.com/line${tag}s`, 'example.com/v1', definition.spec.names.kind, {
      spec: { keyed: stops, plain: stops, set: times(20, String), atomic: pairs('a'), byName: { a: stops } },
    }),
    other('config map', 'configmaps', 'v1', 'ConfigMap', {
      data: pairs('a "value"'),
      binaryData: { bin: 'AAAA'.repeat(500) },
    }),
    other('secret', 'secrets', 'v1', 'Secret', { data: pairs('AAAA'.repeat(10)) }),
    other('deployment', 'deployments', 'apps/v1', 'Deployment', {
      spec: { selector: { matchLabels: { a: 'b' } }, template },
    }),
  ];
  return { definition, shapes: [...crds, ...others] };
}
