/**
 * Reads a changed document from the last entry before the change to the first unchanged entry after it. The parser
 * is put back in the state it had at that entry, so the tree, or the refusal, is the one a whole reading gives.
 */
import type { Change } from '../text/edit';
import { lastIndexWhere } from '../text/search';
import { BLOCK } from './block';
import { collectionNode, type Frame, type Grammar } from './collections';
import type { EarlierBlocks } from './earlier-blocks';
import { FLOW } from './flow';
import { JSON_GRAMMAR } from './json';
import { Scanner } from './scanner';
import { Refusal, type CollectionStyle, type SyntaxEntry, type SyntaxNode } from './syntax';
import { finishDocument } from './trailing';
import { withFinalBreak, type Tree } from './tree';

export interface DocumentText {
  readonly length: number;
  slice(start: number, end: number): string;
}

/** A collection on the way down to the change, and the entry of it that is read again. */
interface Level {
  readonly node: SyntaxNode;
  readonly start: number;
  readonly index: number;
}

const FIRST_LOOKAHEAD = 2048;
const WINDOW_GROWTH = 8;

function isBlock(node: SyntaxNode): boolean {
  return node.style === 'block-mapping' || node.style === 'block-sequence';
}

function levelsAbove(tree: Tree, change: Change): Level[] {
  const levels: Level[] = [];
  for (let node = tree.root, start = tree.rootStart; node.style !== 'flow-pair'; ) {
    const { entries } = node;
    const before = change.start - start;
    if (!isBlock(node) && before >= node.length) break;
    // The character after a colon or dash is part of what makes it one.
    const index = lastIndexWhere(entries.length, (at) => entries[at]!.start + entries[at]!.headLength < before);
    const entry = entries[index];
    if (!entry) break;
    levels.push({ node, start, index });
    if (entry.merges) break;
    start += entry.start + entry.valueOffset;
    node = entry.node;
  }
  return levels;
}

class Rereading {
  /** Where the unchanged entries begin again, in the scanner's offsets. */
  resumedAt: number | undefined;
  private readonly growth: number;

  constructor(
    readonly scanner: Scanner,
    /** The document offset of the scanner's text. */
    private readonly base: number,
    private readonly change: Change,
    private readonly isJson: boolean,
  ) {
    this.growth = change.newEnd - change.oldEnd;
  }

  read(levels: readonly Level[], depth: number): SyntaxNode {
    const { node, start, index } = levels[depth]!;
    const frame: Frame = { style: node.style as CollectionStyle, start: start - this.base, indent: node.indent };
    const grammar: Grammar = this.isJson ? JSON_GRAMMAR : isBlock(node) ? BLOCK : FLOW;
    const { scanner } = this;
    scanner.enterCollection();
    if (!isBlock(node)) scanner.flowDepth++;
    const entries = node.entries.slice(0, index);
    entries.push(
      depth + 1 < levels.length
        ? { ...node.entries[index]!, node: this.read(levels, depth + 1) }
        : grammar.readEntry(scanner, frame),
    );
    let kept = this.resumedAt === undefined ? -1 : index + 1;
    while (kept < 0 && grammar.advance(scanner, frame)) {
      kept = this.unchangedEntryHere(node, frame);
      if (kept < 0) entries.push(grammar.readEntry(scanner, frame));
      else this.resumedAt = scanner.pos;
    }
    scanner.depth--;
    const tail =
      kept < 0
        ? []
        : node.entries.slice(kept).map((entry): SyntaxEntry => ({ ...entry, start: entry.start + this.growth }));
    const rebuilt = collectionNode(
      frame,
      entries.concat(tail),
      kept < 0 ? scanner.lastEnd - frame.start : node.length + this.growth,
    );
    return node.properties ? { ...rebuilt, properties: node.properties } : rebuilt;
  }

  private unchangedEntryHere(node: SyntaxNode, frame: Frame): number {
    const { scanner } = this;
    // Later entries on the same line keep their columns only if the whole line is unchanged.
    if ((isBlock(node) ? scanner.lineStart - 1 : scanner.pos) + this.base < this.change.newEnd) return -1;
    const oldStart = scanner.pos - frame.start - this.growth;
    const index = lastIndexWhere(node.entries.length, (at) => node.entries[at]!.start <= oldStart);
    return node.entries[index]?.start === oldStart ? index : -1;
  }
}

function windowOf(text: DocumentText, start: number, end: number): string {
  const window = text.slice(start, Math.min(end, text.length));
  return end >= text.length ? withFinalBreak(window) : window.slice(0, window.lastIndexOf('\n') + 1);
}

function rereadWindow(
  tree: Tree,
  change: Change,
  levels: readonly Level[],
  rereading: Rereading,
  base: number,
): Tree | undefined {
  const { scanner } = rereading;
  const root = rereading.read(levels, 0);
  if (rereading.resumedAt === undefined) {
    // What follows a closing bracket may be another document.
    if (!isBlock(root)) return undefined;
    finishDocument(scanner, tree.rootStart - base);
  }
  const growth = change.newEnd - change.oldEnd;
  const keptFrom = base + (rereading.resumedAt ?? Infinity) - growth;
  const silencers = [
    ...tree.silencers.filter(({ offset }) => offset < base),
    ...scanner.silencers.map(({ offset, codes }) => ({ offset: offset + base, codes })),
    ...tree.silencers
      .filter(({ offset }) => offset >= keptFrom)
      .map(({ offset, codes }) => ({ offset: offset + growth, codes })),
  ];
  return { ...tree, root, silencers, nodesRead: scanner.nodeCount };
}

/** Undefined where only a whole reading will do. Throws a `Refusal`, with an offset from the start of the document. */
export function reread(
  tree: Tree,
  change: Change,
  text: DocumentText,
  nodeAllowance?: number,
  earlierBlocks?: EarlierBlocks,
): Tree | undefined {
  const levels = tree.isEntangled ? [] : levelsAbove(tree, change);
  const deepest = levels.at(-1);
  if (!deepest) return undefined;
  const base = deepest.start + deepest.node.entries[deepest.index]!.start;
  for (let lookahead = FIRST_LOOKAHEAD; ; lookahead *= WINDOW_GROWTH) {
    const end = change.newEnd + lookahead;
    const scanner = new Scanner(windowOf(text, base, end), nodeAllowance, earlierBlocks);
    scanner.lineStart = isBlock(deepest.node) ? -deepest.node.indent : -Infinity;
    const isConclusive = (): boolean => end >= text.length || scanner.pos < scanner.text.length;
    try {
      if (base + scanner.text.length <= change.newEnd && end < text.length) continue;
      if (!tree.isJson) scanner.refuseForbiddenCharacters();
      const result = rereadWindow(tree, change, levels, new Rereading(scanner, base, change, tree.isJson), base);
      if (scanner.isEntangled) return undefined;
      if (isConclusive()) return result;
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      if (scanner.isEntangled) return undefined;
      if (isConclusive()) throw new Refusal(error.offset + base, error.message);
    }
  }
}
