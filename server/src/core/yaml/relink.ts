/**
 * Takes the scanner through entries whose text has not changed, as if it read them: it learns their anchors and keeps
 * kubectl's count, and their aliases get the meaning that they have now. Only the way to those is walked.
 */
import { checkMerge, collectionNode, plainVisitsOfEntry } from './collections';
import { aliasNode } from './properties';
import type { Scanner } from './scanner';
import type { CollectionStyle, SyntaxEntry, SyntaxNode } from './syntax';

/** Where kubectl gives up among these nodes, only a whole reading can tell at which. */
export function countUnread(scanner: Scanner, visits: number): void {
  if (!scanner.anchors.countRun(visits)) scanner.isEntangled = true;
}

function relinkAlias(scanner: Scanner, node: SyntaxNode, name: string, start: number): SyntaxNode {
  const { pos } = scanner;
  scanner.pos = start + node.length;
  const now = aliasNode(scanner, name, start, node.indent);
  scanner.pos = pos;
  return now.alias?.target === node.alias?.target && now.alias?.targetStart === node.alias?.targetStart ? node : now;
}

function relinkCollection(scanner: Scanner, node: SyntaxNode, start: number): SyntaxNode {
  const nesting = node.style === 'flow-pair' ? 0 : 1;
  countUnread(scanner, 1);
  scanner.depth += nesting;
  const entries = relinkEntries(scanner, node.entries, start);
  scanner.depth -= nesting;
  if (entries === node.entries) return node;
  if (entries.every((entry, index) => entry.node.value === node.entries[index]?.node.value))
    return { ...node, entries };
  return {
    ...node,
    ...collectionNode({ style: node.style as CollectionStyle, indent: node.indent }, entries, node.length),
  };
}

function relinkNode(scanner: Scanner, node: SyntaxNode, start: number): SyntaxNode {
  if (node.alias) return relinkAlias(scanner, node, node.alias.name, start);
  const name = node.properties?.anchor;
  const anchored = name === undefined ? undefined : scanner.anchors.open(name);
  const visits = node.entries.length === 0 ? 1 : node.plainVisits;
  if (visits !== undefined) countUnread(scanner, visits);
  const now = visits === undefined ? relinkCollection(scanner, node, start) : node;
  if (anchored) scanner.anchors.close(anchored, now, scanner.base + start);
  return now;
}

/** `start` is that of their collection, in the scanner's offsets. Gives the same array where nothing changes. */
export function relinkEntries(
  scanner: Scanner,
  entries: readonly SyntaxEntry[],
  start: number,
): readonly SyntaxEntry[] {
  let changed: SyntaxEntry[] | undefined;
  entries.forEach((entry, index) => {
    const visits = plainVisitsOfEntry(entry);
    if (visits !== undefined) return countUnread(scanner, visits);
    if (entry.key !== undefined) countUnread(scanner, 1);
    if (entry.merges) scanner.anchors.visits--;
    const node = relinkNode(scanner, entry.node, start + entry.start + entry.valueOffset);
    if (entry.merges) checkMerge(scanner, node, start + entry.start);
    if (node !== entry.node) (changed ??= entries.slice())[index] = { ...entry, node };
  });
  return changed ?? entries;
}
