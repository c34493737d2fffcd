import { lastIndexIn } from '../text/search';
import { EMPTY_MAPPING, sequence, sortedMapping, withValues } from './build';
import type { Path, PathStep } from './path';
import type { Collection, Mapping, Value } from './value';

/** Up to here, comparing every key for equality is quicker than comparing a few for their order. */
const FEW_KEYS = 64;

/** Apart from its callers, whose every call would otherwise allocate for the closure. */
function lastKeyUpTo(keys: readonly string[], wanted: string): number {
  return lastIndexIn(keys, (key) => key <= wanted);
}

function indexOfKey({ keys }: Mapping, wanted: string): number {
  if (keys.length <= FEW_KEYS) return keys.indexOf(wanted);
  const index = lastKeyUpTo(keys, wanted);
  return keys[index] === wanted ? index : -1;
}

export function child(value: Value | undefined, step: PathStep): Value | undefined {
  if (typeof step === 'number') return value?.kind === 'sequence' ? value.values[step] : undefined;
  if (value?.kind !== 'mapping') return undefined;
  const index = indexOfKey(value, step);
  return index < 0 ? undefined : value.values[index];
}

/** The key or index of one of a collection's `values`. */
export function stepAt(collection: Collection, index: number): PathStep {
  return (collection.kind === 'mapping' ? collection.keys[index] : undefined) ?? index;
}

function at(value: Value | undefined, path: Path): Value | undefined {
  let current = value;
  for (let index = 0; current && index < path.length; index++) current = child(current, path[index]!);
  return current;
}

export function get(value: Value | undefined, ...path: Path): Value | undefined {
  return at(value, path);
}

export function getString(value: Value | undefined, ...path: Path): string | undefined {
  const found = at(value, path);
  return found?.kind === 'string' ? found.value : undefined;
}

export function getNumber(value: Value | undefined, ...path: Path): number | undefined {
  const found = at(value, path);
  return found?.kind === 'number' ? Number(found.text) : undefined;
}

export function getMapping(value: Value | undefined, ...path: Path): Mapping | undefined {
  const found = at(value, path);
  return found?.kind === 'mapping' ? found : undefined;
}

/** Empty where the path does not lead to a sequence. */
export function getItems(value: Value | undefined, ...path: Path): readonly Value[] {
  const found = at(value, path);
  return found?.kind === 'sequence' ? found.values : [];
}

/** The strings of a sequence. */
export function getTexts(value: Value | undefined, ...path: Path): string[] {
  return getItems(value, ...path).flatMap((item) => getString(item) ?? []);
}

/** Empty where the path does not lead to a mapping. */
export function getEntries(value: Value | undefined, ...path: Path): [string, Value][] {
  const found = getMapping(value, ...path);
  return found ? found.keys.map((key, index) => [key, found.values[index]!]) : [];
}

/** `base` with these keys replaced; `undefined` removes one. */
export function withFields(base: Mapping | undefined, fields: Readonly<Record<string, Value | undefined>>): Mapping {
  return withEntries(base ?? EMPTY_MAPPING, Object.entries(fields));
}

function withEntries(base: Mapping, entries: readonly (readonly [string, Value | undefined])[]): Mapping {
  let { keys, values } = base;
  for (const [key, value] of entries) {
    const index = lastKeyUpTo(keys, key);
    if (keys[index] === key) {
      if (value !== values[index]) values = value ? values.with(index, value) : values.toSpliced(index, 1);
      if (!value) keys = keys.toSpliced(index, 1);
    } else if (value) {
      keys = keys.toSpliced(index + 1, 0, key);
      values = values.toSpliced(index + 1, 0, value);
    }
  }
  if (values === base.values) return base;
  return keys === base.keys ? withValues(base, values) : sortedMapping(keys.slice(), values);
}

/** `root` with the value at `path` replaced, or removed for `undefined`. Missing mappings on the way are made. */
export function setIn(root: Mapping, path: Path, value: Value | undefined): Mapping {
  if (value === undefined && get(root, ...path) === undefined) return root;
  const replace = (current: Value | undefined, depth: number): Value | undefined => {
    const step = path[depth];
    if (step === undefined) return value;
    const next = replace(child(current, step), depth + 1);
    if (typeof step === 'string') return withEntries(getMapping(current) ?? EMPTY_MAPPING, [[step, next]]);
    return sequence(getItems(current).toSpliced(step, 1, ...(next ? [next] : [])));
  };
  return getMapping(replace(root, 0)) ?? EMPTY_MAPPING;
}

/** Maps the children of a mapping or sequence; `undefined` drops one. A scalar is returned as it is. */
export function mapChildren(value: Value, change: (child: Value, step: PathStep) => Value | undefined): Value {
  if (value.kind !== 'mapping' && value.kind !== 'sequence') return value;
  let changed: (Value | undefined)[] | undefined;
  for (let index = 0; index < value.values.length; index++) {
    const item = value.values[index]!;
    const next = change(item, stepAt(value, index));
    if (next !== item) (changed ??= value.values.slice())[index] = next;
  }
  return changed ? withChildren(value, changed) : value;
}

function withChildren(base: Collection, children: readonly (Value | undefined)[]): Collection {
  if (base.kind === 'mapping' && children.every((item) => item !== undefined)) return withValues(base, children);
  // A copy has no spare capacity, unlike what `filter` gives.
  const kept = children.filter((item) => item !== undefined).slice();
  if (base.kind === 'sequence') return sequence(kept);
  return sortedMapping(base.keys.filter((_, index) => children[index]).slice(), kept);
}
