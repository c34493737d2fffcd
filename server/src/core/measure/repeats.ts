/**
 * Repetition as an author would name it: fields of one structure, whether or not their descriptions match, and
 * versions that almost do.
 */
import { child, get } from '../model/access';
import { memoize, memoizeRecent } from '../model/memoize';
import { startsWith, type Path } from '../model/path';
import { propertiesOf, schemasOf, withoutDescriptions } from '../model/schema';
import type { Mapping, Value } from '../model/value';
import { MIN_DUPLICATE_BYTES, duplicatesOf, wastedBytes } from './duplicates';
import { fieldAt, fieldOf, propertiesIn, topFields, type Field } from './fields';
import { storedSchema } from './stored-schema';

export interface Repeat {
  /** Capped at `MAX_COPIES`; `count` is not. */
  readonly copies: readonly Field[];
  readonly count: number;
  /** Of the largest copy. */
  readonly bytes: number;
  /** Of all copies but that one. */
  readonly wastedBytes: number;
  /** Whether descriptions differ below the top of the copies. */
  readonly differsInText: boolean;
}

const MAX_COPIES = 100;
const MAX_REPEATS = 10;
const LEADING_REPEATS = 4;
/** Smaller fields are left out of the ranking, which bounds the walk. */
const SMALLEST_SHARE = 0.002;

/** Most are never reported, so their paths are spelled out only on demand. */
interface Candidate {
  readonly wastedBytes: number;
  spelledOut(): Repeat;
}

interface Occurrence {
  readonly schema: Mapping;
  readonly field: () => Field;
}

/** A field's own description and list wrapper belong to the place where a type is used, not to the type. */
const structureOf = memoize((schema: Mapping) => propertiesOf(withoutDescriptions(schema)));

/** Every copy of a type is walked at each keystroke, so each distinct one is sorted once. */
const heavyPropertiesIn = memoize((schema: Mapping) => propertiesIn(schema, MIN_DUPLICATE_BYTES));

function candidateOf(occurrences: readonly Occurrence[]): Candidate {
  const bytes = occurrences.reduce((most, { schema }) => Math.max(most, schema.bytes), 0);
  const wastedBytes = occurrences.reduce((sum, { schema }) => sum + schema.bytes, -bytes);
  return {
    wastedBytes,
    spelledOut: () => ({
      copies: occurrences.slice(0, MAX_COPIES).map(({ field }) => field()),
      count: occurrences.length,
      bytes,
      wastedBytes,
      differsInText: new Set(occurrences.map(({ schema }) => propertiesOf(schema))).size > 1,
    }),
  };
}

function schemaRepeats(object: Mapping): Candidate[] {
  const minBytes = Math.max(MIN_DUPLICATE_BYTES, object.bytes * SMALLEST_SHARE);
  const byStructure = new Map<Value, Occurrence[]>();
  const visit = (schema: Mapping, spell: () => Field): void => {
    const structure = structureOf(schema);
    if (!structure) return;
    let known: Field | undefined;
    const field = (): Field => (known ??= spell());
    if (!byStructure.get(structure)?.push({ schema, field })) byStructure.set(structure, [{ schema, field }]);
    for (const property of heavyPropertiesIn(schema)) {
      if (property.value.bytes < minBytes) break;
      if (property.value.kind === 'mapping') visit(property.value, () => fieldOf(field(), property));
    }
  };
  for (const top of topFields(object, minBytes)) if (top.schema) visit(top.schema, () => top);
  return [...byStructure.values()].filter((occurrences) => occurrences.length > 1).map(candidateOf);
}

function plainRepeats(object: Mapping): Candidate[] {
  const duplicates = duplicatesOf(object);
  return duplicates.groups.slice(0, MAX_COPIES).map((group) => ({
    wastedBytes: wastedBytes(group),
    spelledOut: () => ({
      copies: duplicates.pathsOf(group.value, MAX_COPIES).map((path) => fieldAt(object, path)),
      count: group.count,
      bytes: group.value.bytes,
      wastedBytes: wastedBytes(group),
      differsInText: false,
    }),
  }));
}

/** Most wasted bytes first, without those that say little more than that a larger one repeats. */
function firstRepeats(object: Mapping, most: number): Repeat[] {
  const all = schemasOf(object).length > 0 ? schemaRepeats(object) : plainRepeats(object);
  const kept: Repeat[] = [];
  for (const candidate of all.sort((a, b) => b.wastedBytes - a.wastedBytes)) {
    const repeat = candidate.spelledOut();
    const isInside = (outer: Repeat): boolean =>
      repeat.count <= outer.count &&
      repeat.copies.every(({ path }) => outer.copies.some((copy) => startsWith(path, copy.path)));
    if (!kept.some(isInside)) kept.push(repeat);
    if (kept.length === most) break;
  }
  return kept;
}

export const repeatsOf = memoizeRecent((object: Mapping) => firstRepeats(object, MAX_REPEATS));

/** The few that are worth a finding. Every object of a file is asked for them at each keystroke. */
export const leadingRepeatsOf = memoize((object: Mapping) => firstRepeats(object, LEADING_REPEATS));

export interface NearVersions {
  readonly versions: readonly string[];
  /** Paths in the object where a later version differs from the first. */
  readonly differences: readonly Path[];
  readonly differOnlyInText: boolean;
  /** What etcd would no longer store, were they identical. */
  readonly savedBytes: number;
}

const FEW_DIFFERENCES = 20;

function collectDifferences(a: Value | undefined, b: Value | undefined, path: Path, found: Path[]): void {
  if (a === b || found.length > FEW_DIFFERENCES) return;
  if (a?.kind !== 'mapping' || b?.kind !== 'mapping') found.push(path);
  else
    for (const key of new Set([...a.keys, ...b.keys]))
      collectDifferences(child(a, key), child(b, key), [...path, key], found);
}

/** Versions that would be stored once but for their descriptions, or a few other places. */
export const nearVersionsOf = memoize((object: Mapping): NearVersions | undefined => {
  const [first, ...later] = schemasOf(object).map((entry) => ({
    ...entry,
    schema: storedSchema(entry.schema) ?? entry.schema,
  }));
  if (!first || later.every(({ schema }) => schema === first.schema)) return undefined;
  const differences: Path[] = [];
  for (const { schema, path } of later) collectDifferences(first.schema, schema, path, differences);
  const differOnlyInText = later.every(
    ({ schema }) => withoutDescriptions(schema) === withoutDescriptions(first.schema),
  );
  const savedBytes = later.reduce((sum, { schema }) => sum + schema.bytes, 0);
  const isMostlyShared =
    differences.length <= FEW_DIFFERENCES && 2 * differingBytes(object, first.path, differences) < savedBytes;
  if (!differOnlyInText && !isMostlyShared) return undefined;
  return { versions: [first, ...later].map(({ version }) => version ?? ''), differences, differOnlyInText, savedBytes };
});

function differingBytes(object: Mapping, firstSchema: Path, differences: readonly Path[]): number {
  const bytesAt = (path: Path): number => get(object, ...path)?.bytes ?? 0;
  return differences.reduce(
    (sum, path) => sum + Math.max(bytesAt(path), bytesAt([...firstSchema, ...path.slice(firstSchema.length)])),
    0,
  );
}
