/** Which repeated values get an anchor, and what it is called. */
import { get } from '../core/model/access';
import { knownTypeOf } from '../core/model/known-types';
import type { Path } from '../core/model/path';
import { isCollection, type Value } from '../core/model/value';
import type { TextEdit } from '../core/text/edit';
import type { Span } from '../core/text/location';
import type { YamlDocument, YamlFile } from '../core/yaml/file';
import { shareRepeats } from '../core/yaml/write/share';

/** Below this many bytes of JSON, an alias saves too little to be worth looking up. */
export const MIN_SHARED_BYTES = 200;

const SUFFIXES = new Map([
  ['properties', 'fields'],
  ['items', 'item'],
  ['additionalProperties', 'value'],
  ['description', 'text'],
  ['x-kubernetes-validations', 'rules'],
]);

/** `Container-fields`, else `env-item`, else `initContainers-env-item`. */
function namesAt(root: Value, value: Value, path: Path): string[] {
  const keys = path.filter((step) => typeof step === 'string');
  const isSchema = keys.includes('openAPIV3Schema');
  const isName = (key: string, index: number): boolean =>
    !isSchema || !SUFFIXES.has(key) || (keys[index - 1] === 'properties' && keys[index - 2] !== 'properties');
  const [name = 'shared', outer] = keys.filter(isName).toReversed();
  const suffix =
    typeof path.at(-1) === 'number'
      ? '-item'
      : isName(keys.at(-1) ?? '', keys.length - 1)
        ? ''
        : `-${SUFFIXES.get(keys.at(-1)!)}`;
  const schema = suffix === '-fields' ? get(root, ...path.slice(0, -1)) : suffix === '-item' ? value : undefined;
  const type = isSchema && schema?.kind === 'mapping' ? knownTypeOf(schema)?.name : undefined;
  return [
    type && (suffix === '-fields' ? type + suffix : type),
    name + suffix,
    outer && `${outer}-${name}${suffix}`,
  ].filter((candidate) => candidate !== undefined);
}

export interface ExtractOptions {
  /** Template tags and other text that must stay where it is, by offsets in the file. */
  readonly keepOut?: readonly Span[];
  /** Values that have a name already: the definitions that stood behind a `$ref`. They are shared however small. */
  readonly named?: ReadonlyMap<Value, string>;
  /** Shares the `named` values, and nothing else. */
  readonly onlyNamed?: boolean;
}

/** None for JSON. Throws a `RewriteError`. */
export function extract(
  file: YamlFile,
  document: YamlDocument,
  { keepOut, named = new Map(), onlyNamed }: ExtractOptions = {},
): TextEdit[] {
  const names = new Map(named);
  // A description beside a `$ref` makes each use differ, but their fields are still the same.
  for (const [value, name] of named) {
    const fields = get(value, 'properties');
    if (fields && !names.has(fields)) names.set(fields, `${name}-fields`);
  }
  return shareRepeats(file, document, {
    keepOut,
    isWorthIt: (value) =>
      (isCollection(value) && value.values.length > 0 && names.has(value)) ||
      (!onlyNamed && value.bytes >= MIN_SHARED_BYTES),
    namesFor: (value, path) =>
      names.has(value) ? [names.get(value)!] : namesAt(document.tree!.root.value, value, path),
  });
}
