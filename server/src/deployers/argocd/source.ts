/** The sources of an Application. */
import { get, getItems, getMapping, getString, setIn, withFields } from '../../core/model/access';
import { TRUE, sequence, stringValue } from '../../core/model/build';
import { identityOf } from '../../core/model/identity';
import { toJson } from '../../core/model/plain';
import type { Mapping, Value } from '../../core/model/value';
import { printYaml } from '../../core/yaml/write/print';
import { globMatcher } from './glob';

const NEVER_RENAMED = ['APIService', 'CustomResourceDefinition', 'Namespace'];

export type SourceType = 'Directory' | 'Helm' | 'Kustomize' | 'Plugin';

/** Its message says why, as the end of a sentence. */
export class NotForecast extends Error {}

/** The result of `work`, or the reason why there is none. */
export function attempt<Result>(work: () => Result): Result | NotForecast {
  try {
    return work();
  } catch (error) {
    if (error instanceof NotForecast) return error;
    throw error;
  }
}

export function hasSeveralSources(application: Value): boolean {
  return getItems(application, 'spec', 'sources').length > 0;
}

export function sourcesOf(application: Value): Mapping[] {
  const written = hasSeveralSources(application)
    ? getItems(application, 'spec', 'sources')
    : [get(application, 'spec', 'source')];
  return written.flatMap((source) => getMapping(source) ?? []);
}

/** A source with only a `ref` lends its files to others. */
export function deploysSomething(source: Mapping): boolean {
  return !getString(source, 'ref') || Boolean(getString(source, 'path') ?? getString(source, 'chart'));
}

export function explicitTypeOf(source: Mapping): SourceType | undefined {
  if (getString(source, 'chart')) return 'Helm';
  return (['Plugin', 'Helm', 'Kustomize', 'Directory'] as const).find((type) => getMapping(source, type.toLowerCase()));
}

export function isSet(value: Value | undefined, ...path: string[]): boolean {
  return get(value, ...path) === TRUE;
}

/** Whether a directory source reads a file, by its path from the source's folder. */
export function directoryFilter(source: Mapping): (path: string) => boolean {
  const [isIncluded, isExcluded] = ['include', 'exclude'].map((key) => {
    const pattern = getString(source, 'directory', key);
    return pattern ? globMatcher(pattern) : undefined;
  });
  const recurses = isSet(source, 'directory', 'recurse');
  return (path) =>
    /\.(ya?ml|json|jsonnet)$/.test(path) &&
    (recurses || !path.includes('/')) &&
    (isIncluded?.(path) ?? true) &&
    !isExcluded?.(path);
}

export function inlineValuesBytes(source: Value): number {
  return ['values', 'valuesObject']
    .map((key) => get(source, 'helm', key)?.bytes ?? 0)
    .reduce((sum, bytes) => sum + (bytes > '{}'.length ? bytes : 0), 0);
}

/** As YAML. Where there is a `valuesObject`, Argo CD does not read `values`. */
export function inlineValuesOf(source: Value): string | undefined {
  const object = getMapping(source, 'helm', 'valuesObject');
  return object ? printYaml(object) : getString(source, 'helm', 'values') || undefined;
}

/** The file comes last, since inline values outrank all files. */
export function withValuesInFile(source: Mapping, file: string): Mapping {
  const valueFiles = sequence([...getItems(source, 'helm', 'valueFiles'), stringValue(file)]);
  return withFields(source, {
    helm: withFields(getMapping(source, 'helm'), { values: undefined, valuesObject: undefined, valueFiles }),
  });
}

/** `helm.parameters`, as the values of `--set` and `--set-string`. A comma is text, except in a `{list}`. */
export function helmParametersOf(source: Value): { set: string[]; setString: string[] } {
  const flagFor = (parameter: Value): string => {
    const written = get(parameter, 'value');
    const text = getString(written) ?? (written ? toJson(written) : '');
    return `${getString(parameter, 'name')}=${/^\{.*\}$/s.test(text) ? text : text.replace(/(?<!\\),/g, '\\,')}`;
  };
  const flags = (areStrings: boolean): string[] =>
    getItems(source, 'helm', 'parameters')
      .filter((parameter) => isSet(parameter, 'forceString') === areStrings)
      .map(flagFor);
  return { set: flags(false), setString: flags(true) };
}

/** An object of a kustomization, under the name and namespace that the source gives it. */
export function withKustomizeOverrides(object: Mapping, source: Value): Mapping {
  const [prefix = '', suffix = '', namespace] = ['namePrefix', 'nameSuffix', 'namespace'].map((key) =>
    getString(source, 'kustomize', key),
  );
  const { kind, name } = identityOf(object);
  const renamed =
    prefix + suffix === '' || NEVER_RENAMED.includes(kind)
      ? object
      : setIn(object, ['metadata', 'name'], stringValue(prefix + name + suffix));
  return namespace ? setIn(renamed, ['metadata', 'namespace'], stringValue(namespace)) : renamed;
}
