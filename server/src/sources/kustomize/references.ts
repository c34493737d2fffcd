/** The files, folders and URLs that a kustomization makes kustomize read. */
import { getEntries, getString } from '../../core/model/access';
import type { Path } from '../../core/model/path';
import type { Value } from '../../core/model/value';

/** A `resource` holds whole objects. A `plugin` is the configuration of a generator or transformer, and may name more files. */
export type Role = 'resource' | 'patch' | 'data' | 'plugin' | 'setting';

export interface Reference {
  readonly target: string;
  readonly role: Role;
  /** In the document that names it. */
  readonly path: Path;
  /** The key that a generator stores the file under. */
  readonly key?: string;
}

type Places = readonly (readonly [Role, string])[];

const GENERATORS = ['configMapGenerator', 'secretGenerator'];
const DATA_FIELDS = ['files.*', 'envs.*', 'env'];

const IN_KUSTOMIZATION: Places = [
  ...['resources.*', 'bases.*', 'components.*'].map((place) => ['resource', place] as const),
  ...['patches.*', 'patches.*.path', 'patchesStrategicMerge.*', 'patchesJson6902.*.path'].map(
    (place) => ['patch', place] as const,
  ),
  ...GENERATORS.flatMap((generator) => DATA_FIELDS.map((field) => ['data', `${generator}.*.${field}`] as const)),
  ...['generators.*', 'transformers.*', 'validators.*'].map((place) => ['plugin', place] as const),
  ...[
    'configurations.*',
    'crds.*',
    'openapi.path',
    'replacements.*.path',
    'helmCharts.*.valuesFile',
    'helmCharts.*.additionalValuesFiles.*',
  ].map((place) => ['setting', place] as const),
];

const IN_PLUGIN: Places = [
  ['patch', 'path'],
  ['patch', 'paths.*'],
  ...DATA_FIELDS.map((field) => ['data', field] as const),
  ['setting', 'replacements.*.path'],
  ['setting', 'targetFilePath'],
];

/** kustomize reads keys whatever their case. */
function valuesAt(value: Value, [step, ...rest]: readonly string[], path: Path = []): { value: Value; path: Path }[] {
  if (step === undefined) return [{ value, path }];
  if (step === '*')
    return value.kind === 'sequence'
      ? value.values.flatMap((item, index) => valuesAt(item, rest, [...path, index]))
      : [];
  return getEntries(value).flatMap(([key, inner]) =>
    key.toLowerCase() === step.toLowerCase() ? valuesAt(inner, rest, [...path, key]) : [],
  );
}

function referencesAt(document: Value, places: Places): Reference[] {
  return places.flatMap(([role, place]) =>
    valuesAt(document, place.split('.')).flatMap(({ value, path }): Reference[] => {
      if (value.kind !== 'string') return [];
      if (!place.endsWith('files.*')) return [{ target: value.value, role, path }];
      const target = value.value.replace(/^[^=]*=/, '');
      return [{ target, role, path, key: /^([^=]*)=/.exec(value.value)?.[1] ?? target.replace(/^.*[\\/]/, '') }];
    }),
  );
}

export function referencesOf(kustomization: Value): Reference[] {
  return referencesAt(kustomization, IN_KUSTOMIZATION);
}

export function referencesOfPlugin(configuration: Value): Reference[] {
  return referencesAt(configuration, IN_PLUGIN);
}

/** Patches and plugin configurations may be written in place of their file's name. */
export function isInline({ target }: Reference): boolean {
  return /\n|: |^\s*[{[]/.test(target);
}

export function isRemote(reference: Reference): boolean {
  return (
    !isInline(reference) &&
    /^\s*([a-z]+:\/\/|git::|gh:|github\.com[:/]|[a-z][a-z\d-]*@[^/]*[:/])/i.test(reference.target)
  );
}

/** It changes the kustomization that includes it, and cannot be built alone. */
export function isComponent(kustomization: Value | undefined): boolean {
  return getString(kustomization, 'kind') === 'Component';
}

export interface GeneratorEntry {
  readonly kind: string;
  readonly name: string;
  readonly path: Path;
  readonly literals: readonly string[];
}

export function generatorsOf(kustomization: Value): GeneratorEntry[] {
  return GENERATORS.flatMap((generator) =>
    valuesAt(kustomization, [generator, '*']).map(({ value, path }) => {
      const literals = valuesAt(value, ['literals', '*']).map((literal) => getString(literal.value) ?? '');
      return {
        kind: generator === 'secretGenerator' ? 'Secret' : 'ConfigMap',
        name: getString(value, 'name') ?? '',
        path,
        literals,
      };
    }),
  );
}
