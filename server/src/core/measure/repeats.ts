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
import { fieldAt, fieldOf, propertiesIn, topFields, type Field, type Property } from './fields';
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
  /** Its field; until that is asked for, where it lies. */
  place: Field | { readonly holder: Occurrence; readonly property: Property };
}

function fieldFor(occurrence: Occurrence): Field {
  const { place } = occurrence;
  return 'holder' in place ? (occurrence.place = fieldOf(fieldFor(place.holder), place.property)) : place;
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
      copies: occurrences.slice(0, MAX_COPIES).map(fieldFor),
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
  const visit = (occurrence: Occurrence): void => {
    const structure = structureOf(occurrence.schema);
    if (!structure) return;
    if (!byStructure.get(structure)?.push(occurrence)) byStructure.set(structure, [occurrence]);
    for (const property of heavyPropertiesIn(occurrence.schema)) {
      const { value } = property;
      if (value.bytes < minBytes) break;
      if (value.kind === 'mapping') visit({ schema: value, place: { holder: occurrence, property } });
    }
  };
  for (const top of topFields(object, minBytes)) if (top.schema) visit({ schema: top.schema, place: top });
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

function isInside(inner: Repeat, outer: Repeat): boolean {
  return (
    inner.count <= outer.count &&
    inner.copies.every(({ path }) => outer.copies.some((copy) => startsWith(path, copy.path)))
  );
}

/**
 * Most wasted bytes first, without those that say little more than that a larger one repeats. It goes only as far as
 * it is asked, and on from there.
 */
const rankingOf = memoizeRecent((object: Mapping): ((most: number) => Repeat[]) => {
  const all = schemasOf(object).length > 0 ? schemaRepeats(object) : plainRepeats(object);
  const waiting = all.sort((a, b) => b.wastedBytes - a.wastedBytes).reverse();
  const kept: Repeat[] = [];
  return (most) => {
    while (kept.length < most) {
      const repeat = waiting.pop()?.spelledOut();
      if (!repeat) break;
      if (!kept.some((outer) => isInside(repeat, outer))) kept.push(repeat);
    }
    return kept.slice(0, most);
  };
});

export function repeatsOf(object: Mapping): Repeat[] {
  return rankingOf(object)(MAX_REPEATS);
}

/** The few that are worth a finding. Every object of a file is asked for them at each keystroke. */
export const leadingRepeatsOf = memoize((object: Mapping) => rankingOf(object)(LEADING_REPEATS));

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
