import { getString } from './access';
import type { Value } from './value';

export interface Identity {
  readonly apiVersion: string;
  /** Empty for the core group. */
  readonly group: string;
  readonly kind: string;
  readonly name: string;
  readonly namespace?: string;
}

export function identityOf(object: Value): Identity {
  const apiVersion = getString(object, 'apiVersion') ?? '';
  return {
    apiVersion,
    group: apiVersion.slice(0, Math.max(0, apiVersion.indexOf('/'))),
    kind: getString(object, 'kind') ?? '',
    name: getString(object, 'metadata', 'name') ?? getString(object, 'metadata', 'generateName') ?? '',
    namespace: getString(object, 'metadata', 'namespace') || undefined,
  };
}

/** `KIND/NAME`, as `--object` and `objects[].match` spell it. */
export function labelOf(object: Value): string {
  const { kind, name } = identityOf(object);
  return `${kind}/${name}`;
}

export function isCrd(object: Value): boolean {
  return (
    getString(object, 'kind') === 'CustomResourceDefinition' &&
    (getString(object, 'apiVersion') ?? '').startsWith('apiextensions.k8s.io/')
  );
}

export function isLegacyCrd(object: Value): boolean {
  return isCrd(object) && getString(object, 'apiVersion') === 'apiextensions.k8s.io/v1beta1';
}
