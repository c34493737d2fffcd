/**
 * Reads a changed document from the last entry before the change to the first unchanged entry after it. The parser
 * is put back in the state it had at that entry, so the tree, or the refusal, is the one a whole reading gives.
 */
import type { Change } from '../text/edit';
import { lastIndexIn } from '../text/search';
import { BLOCK } from './block';
import { collectionNode, type Frame, type Grammar } from './collections';
import { FLOW } from './flow';
import { JSON_GRAMMAR, noteCharactersThatDiffer } from './json';
import { countUnread, relinkEntries } from './relink';
import { Scanner, type ScannerOptions } from './scanner';
import { FileRefusal, Refusal, attempt, type CollectionStyle, type SyntaxEntry, type SyntaxNode } from './syntax';
import { finishDocument } from './trailing';
import { refuseOverExpanded, withFinalBreak, type Tree } from './tree';

export interface DocumentText {
  readonly length: number;
  slice(start: number, end: number): string;
}

/** A collection on the way down to the change, and the entry of it that is read again. */
interface Level {
  readonly node: SyntaxNode;
  readonly start: number;
  readonly index: number;
  readonly entry: SyntaxEntry;
  /** The entry's value, where only a part of that is read again. */
  readonly inner?: Level;
}

const FIRST_LOOKAHEAD = 2048;
const WINDOW_GROWTH = 8;

function isBlock(node: SyntaxNode): boolean {
  return node.style === 'block-mapping' || node.style === 'block-sequence';
}

function levelAt(node: SyntaxNode, start: number, change: Change): Level | undefined {
  const before = change.start - start;
  if (node.style === 'flow-pair' || (!isBlock(node) && before >= node.length)) return undefined;
  // The character after a colon or dash is part of what makes it one.
  const index = lastIndexIn(node.entries, (entry) => entry.start + entry.headLength < before);
  const entry = node.entries[index];
  if (!entry) return undefined;
  const inner = entry.merges ? undefined : levelAt(entry.node, start + entry.start + entry.valueOffset, change);
  return { node, start, index, entry, inner };
}

function deepest(level: Level): Level {
  return level.inner ? deepest(level.inner) : level;
}

class Rereading {
  /** Where the unchanged entries begin again, in the scanner's offsets. */
  private resumedAt: number | undefined;
  private readonly growth: number;

  constructor(
    private readonly scanner: Scanner,
    private readonly tree: Tree,
    private readonly change: Change,
  ) {
    this.growth = change.newEnd - change.oldEnd;
  }

  /** Whether the outcome holds however the text goes on after the scanner's. */
  get isConclusive(): boolean {
    return this.resumedAt !== undefined || this.scanner.pos < this.scanner.text.length;
  }

  readTree(top: Level): Tree | undefined {
    const { scanner, tree, growth } = this;
    const root = this.read(top);
    if (this.resumedAt === undefined && !isBlock(root)) {
      // What follows a closing bracket may be another document, so that must be the one that closed it before.
      if (root.length !== tree.root.length + growth || this.change.oldEnd >= top.start + tree.root.length)
        return undefined;
      this.resumedAt = scanner.pos;
    }
    if (this.resumedAt === undefined) finishDocument(scanner, tree.rootStart - scanner.base);
    refuseOverExpanded(scanner, root, tree.rootStart - scanner.base);
    const read = scanner.silencers.map(({ offset, codes }) => ({ offset: offset + scanner.base, codes }));
    const kept = tree.silencers.flatMap(({ offset, codes }) => {
      const now = this.whereNow(offset);
      return now === undefined ? [] : [{ offset: now, codes }];
    });
    return {
      ...tree,
      root,
      hasAliases: scanner.metAlias,
      differsFromYaml: tree.differsFromYaml || scanner.differsFromYaml,
      jsonFault: tree.jsonFault === undefined ? undefined : this.whereNow(tree.jsonFault),
      silencers: [...kept, ...read].sort((a, b) => a.offset - b.offset),
      nodesRead: scanner.nodeCount,
    };
  }

  /** Undefined for an offset in the part that was read again. */
  private whereNow(offset: number): number | undefined {
    const { base } = this.scanner;
    if (offset < base) return offset;
    return offset + this.growth >= base + (this.resumedAt ?? Infinity) ? offset + this.growth : undefined;
  }

  private read(level: Level): SyntaxNode {
    const { scanner } = this;
    const { properties } = level.node;
    const anchored = properties?.anchor === undefined ? undefined : scanner.anchors.open(properties.anchor);
    countUnread(scanner, 1);
    scanner.enterCollection();
    const rebuilt = this.readEntries(level);
    scanner.depth--;
    const node = properties ? { ...rebuilt, properties } : rebuilt;
    if (anchored) scanner.anchors.close(anchored, node, level.start);
    return node;
  }

  private readEntries({ node, start, index, entry, inner }: Level): SyntaxNode {
    const { scanner, growth } = this;
    const frame: Frame = { style: node.style as CollectionStyle, start: start - scanner.base, indent: node.indent };
    const grammar: Grammar = this.tree.isJson ? JSON_GRAMMAR : isBlock(node) ? BLOCK : FLOW;
    if (!isBlock(node)) scanner.flowDepth++;
    const entries = node.entries.slice(0, index);
    relinkEntries(scanner, entries, frame.start);
    if (inner && entry.key !== undefined) countUnread(scanner, 1);
    entries.push(inner ? { ...entry, node: this.read(inner) } : grammar.readEntry(scanner, frame));
    let kept = this.resumedAt === undefined ? -1 : index + 1;
    while (kept < 0 && grammar.advance(scanner, frame)) {
      kept = this.unchangedEntryHere(node, frame);
      if (kept < 0) entries.push(grammar.readEntry(scanner, frame));
      else this.resumedAt = scanner.pos;
    }
    if (kept < 0) return collectionNode(frame, entries, scanner.lastEnd - frame.start);
    const tail = node.entries.slice(kept).map((later): SyntaxEntry => ({ ...later, start: later.start + growth }));
    return collectionNode(frame, entries.concat(relinkEntries(scanner, tail, frame.start)), node.length + growth);
  }

  private unchangedEntryHere(node: SyntaxNode, frame: Frame): number {
    const { scanner } = this;
    // Later entries on the same line keep their columns only if the whole line is unchanged.
    if ((isBlock(node) ? scanner.lineStart - 1 : scanner.pos) + scanner.base < this.change.newEnd) return -1;
    const oldStart = scanner.pos - frame.start - this.growth;
    const index = lastIndexIn(node.entries, (entry) => entry.start <= oldStart);
    return node.entries[index]?.start === oldStart ? index : -1;
  }
}

function windowOf(text: DocumentText, start: number, end: number): string {
  const window = text.slice(start, Math.min(end, text.length));
  return end >= text.length ? withFinalBreak(window) : window.slice(0, window.lastIndexOf('\n') + 1);
}

/** Undefined where only a whole reading will do. A refusal's offset is from the start of the document. */
export function reread(
  tree: Tree,
  change: Change,
  text: DocumentText,
  options?: ScannerOptions,
): Tree | Refusal | undefined {
  const top = tree.isEntangled ? undefined : levelAt(tree.root, tree.rootStart, change);
  if (!top) return undefined;
  const { node, start, entry } = deepest(top);
  const base = start + entry.start;
  for (let lookahead = FIRST_LOOKAHEAD; ; lookahead *= WINDOW_GROWTH) {
    const end = change.newEnd + lookahead;
    const scanner = new Scanner(windowOf(text, base, end), options, base);
    if (base + scanner.text.length <= change.newEnd && end < text.length) continue;
    scanner.lineStart = isBlock(node) ? -node.indent : -Infinity;
    const rereading = new Rereading(scanner, tree, change);
    const result = attempt(() => {
      if (tree.isJson) noteCharactersThatDiffer(scanner);
      else scanner.refuseForbiddenCharacters();
      return rereading.readTree(top);
    });
    if (result instanceof FileRefusal) return result;
    if (scanner.isEntangled) return undefined;
    if (end >= text.length || rereading.isConclusive)
      return result instanceof Refusal ? new Refusal(result.offset + base, result.message) : result;
  }
}
