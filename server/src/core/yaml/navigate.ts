/** From paths to text and back. */
import { child } from '../model/access';
import type { Path, PathStep } from '../model/path';
import type { Span } from '../text/location';
import { lastIndexIn } from '../text/search';
import type { SyntaxEntry, SyntaxNode } from './syntax';
import type { Tree } from './tree';

/** A node with its offset from the start of the document. */
export interface Placed {
  readonly node: SyntaxNode;
  readonly start: number;
  /** The entry that it is the value of; absent for the top node and for an alias's target. */
  readonly entry?: SyntaxEntry;
}

export interface Trail {
  /** The aliases that were followed, outermost first. */
  readonly aliases: readonly Placed[];
  readonly reached: Placed;
  /** How many steps of the path were found. */
  readonly depth: number;
}

export function rootOf(tree: Tree): Placed {
  return { node: tree.root, start: tree.rootStart };
}

export function placeEntry(parent: Placed, entry: SyntaxEntry): Placed {
  return { node: entry.node, start: parent.start + entry.start + entry.valueOffset, entry };
}

/** Its key or dash; else the start of the node itself. */
export function headOf({ node, start, entry }: Placed): Span {
  if (!entry?.keyLength) return { start, end: start + Math.min(1, node.length) };
  return { start: start - entry.valueOffset, end: start - entry.valueOffset + entry.keyLength };
}

function followAlias(placed: Placed, aliases: Placed[]): Placed {
  const { alias } = placed.node;
  if (!alias) return placed;
  aliases.push(placed);
  return { node: alias.target, start: alias.targetStart };
}

/** The mappings that the value of a `<<` key takes in. */
function mergedBy(placed: Placed): Placed[] {
  const { value, entries } = placed.node;
  return value.kind === 'sequence' ? entries.map((item) => placeEntry(placed, item)) : [placed];
}

function stepInto(from: Placed, step: PathStep, aliases: Placed[]): Placed | undefined {
  if (child(from.node.value, step) === undefined) return undefined;
  const parent = followAlias(from, aliases);
  const item = typeof step === 'number' && parent.node.entries[step];
  if (item) return placeEntry(parent, item);
  for (let index = parent.node.entries.length - 1; index >= 0; index--) {
    const entry = parent.node.entries[index]!;
    if (!entry.merges && entry.key !== step) continue;
    const placed = placeEntry(parent, entry);
    if (!entry.merges) return placed;
    for (const source of mergedBy(placed)) {
      const found = stepInto(source, step, aliases);
      if (found) return found;
    }
  }
  return undefined;
}

/** Follows `path` as far as it exists, through aliases and merges. */
export function trace(from: Placed, path: Path): Trail {
  const aliases: Placed[] = [];
  let reached = from;
  let depth = 0;
  for (const step of path) {
    const next = stepInto(reached, step, aliases);
    if (!next) break;
    reached = next;
    depth++;
  }
  return { aliases, reached, depth };
}

/** The path of the innermost entry whose text holds `offset`. A merge key gives the path of its mapping. */
export function pathAt(from: Placed, offset: number): { path: Path; placed: Placed } {
  const path: PathStep[] = [];
  for (let placed = from; ; ) {
    const { node, start } = placed;
    const index = lastIndexIn(node.entries, (entry) => start + entry.start <= offset);
    const entry = node.entries[index];
    const inner = entry && placeEntry(placed, entry);
    if (!inner || entry.merges || offset > inner.start + inner.node.length) return { path, placed };
    path.push(entry.key ?? index);
    placed = inner;
  }
}
