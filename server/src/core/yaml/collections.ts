import { getEntries } from '../model/access';
import { mapping, sequence, sortedMapping } from '../model/build';
import { MAX_DOCUMENTS } from '../model/capacity';
import type { Mapping, Value } from '../model/value';
import type { Key } from './scalars';
import type { Scanner } from './scanner';
import { FileRefusal, SKIMMED, plainVisitsOf, type CollectionStyle, type SyntaxEntry, type SyntaxNode } from './syntax';

/** A collection that is being read. */
export interface Frame {
  readonly style: CollectionStyle;
  readonly start: number;
  readonly indent: number;
}

/** Reading in two steps lets an edit resume at any entry, and stop at the first one it left alone. */
export interface Grammar {
  /** Reads the entry that starts here. */
  readEntry(scanner: Scanner, frame: Frame): SyntaxEntry;
  /** Moves from the end of an entry to the start of the next; false at the end of the collection. */
  advance(scanner: Scanner, frame: Frame): boolean;
}

/** What stands in front of an entry's value, in the scanner's offsets. */
export interface Head {
  readonly start: number;
  readonly keyEnd: number;
  readonly end: number;
  readonly key?: Key;
}

/** To be called when `node` has just been read. */
export function entryOf(scanner: Scanner, frame: Frame, head: Head, node: SyntaxNode): SyntaxEntry {
  const merges = head.key?.merges ?? false;
  if (merges && !scanner.isSkimming) checkMerge(scanner, node, head.start);
  return {
    start: head.start - frame.start,
    keyLength: head.keyEnd - head.start,
    headLength: head.end - head.start,
    key: head.key?.name,
    merges,
    valueOffset: scanner.lastEnd - node.length - head.start,
    node: head.key?.unwritable ? { ...node, value: head.key.unwritable } : node,
  };
}

/** To be called when the value of a merge key has just been counted. */
export function checkMerge(scanner: Scanner, node: SyntaxNode, start: number): void {
  const isList = node.value.kind === 'sequence' && !node.alias;
  if (isList) scanner.anchors.visits--;
  const sources = isList ? node.entries.map((entry) => entry.node) : [node];
  if (sources.some((source) => source.value.kind !== 'mapping'))
    scanner.refuse('"<<" merges a mapping, or a list of mappings, and this is neither.', start);
}

export function hasSortedKeys(entries: readonly SyntaxEntry[]): boolean {
  let previous: string | undefined;
  for (const { key = '', merges } of entries) {
    if (merges || (previous !== undefined && previous >= key)) return false;
    previous = key;
  }
  return true;
}

function mappingOf(entries: readonly SyntaxEntry[]): Mapping {
  // Generators write their keys in order, which saves sorting them.
  if (hasSortedKeys(entries)) {
    return sortedMapping(
      entries.map((entry) => entry.key ?? ''),
      entries.map((entry) => entry.node.value),
    );
  }
  const pairs: [string, Value][] = [];
  for (const { key = '', merges, node } of entries) {
    if (!merges) pairs.push([key, node.value]);
    else for (const source of mergeSources(node.value)) for (const pair of getEntries(source)) pairs.push(pair);
  }
  return mapping(pairs);
}

/** Weakest first: of the mappings in a list, the first one wins. */
function mergeSources(value: Value): Mapping[] {
  return (value.kind === 'sequence' ? value.values.toReversed() : [value]).filter(
    (source) => source.kind === 'mapping',
  );
}

function plainVisitsIn(entries: readonly SyntaxEntry[]): number | undefined {
  let sum = 1;
  for (const entry of entries) {
    const visits = plainVisitsOfEntry(entry);
    if (visits === undefined) return undefined;
    sum += visits;
  }
  return sum;
}

export function plainVisitsOfEntry({ key, merges, node }: SyntaxEntry): number | undefined {
  const visits = merges ? undefined : plainVisitsOf(node);
  return visits === undefined || key === undefined ? visits : visits + 1;
}

export function collectionNode(
  frame: Omit<Frame, 'start'>,
  entries: readonly SyntaxEntry[],
  length: number,
): SyntaxNode {
  const isSequence = frame.style === 'block-sequence' || frame.style === 'flow-sequence';
  const value = isSequence ? sequence(entries.map((entry) => entry.node.value)) : mappingOf(entries);
  return { style: frame.style, value, length, entries, indent: frame.indent, plainVisits: plainVisitsIn(entries) };
}

function skimEntries(scanner: Scanner, grammar: Grammar, frame: Frame, hasEntries: boolean): void {
  let width = 0;
  for (let more = hasEntries; more; more = grammar.advance(scanner, frame), width++) {
    scanner.lastWidth = 0;
    const { key } = grammar.readEntry(scanner, frame);
    if (scanner.depth === 1 && key === 'items' && scanner.lastWidth > MAX_DOCUMENTS)
      throw new FileRefusal(MAX_DOCUMENTS, 'objects');
  }
  scanner.lastWidth = frame.style === 'block-sequence' || frame.style === 'flow-sequence' ? width : 0;
}

/** Reads from a collection's first entry, if it has one, to its end. */
export function readCollection(scanner: Scanner, grammar: Grammar, frame: Frame, hasEntries: boolean): SyntaxNode {
  scanner.enterCollection();
  scanner.countNode();
  if (scanner.isSkimming) {
    skimEntries(scanner, grammar, frame, hasEntries);
    scanner.depth--;
    return SKIMMED;
  }
  const entries: SyntaxEntry[] = [];
  for (let more = hasEntries; more; more = grammar.advance(scanner, frame))
    entries.push(grammar.readEntry(scanner, frame));
  scanner.depth--;
  // The copy has no spare room, which a grown array keeps for 16 more entries.
  return collectionNode(frame, entries.slice(), scanner.lastEnd - frame.start);
}
