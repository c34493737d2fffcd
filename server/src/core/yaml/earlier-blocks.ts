/**
 * Most of a large CRD is text that it has had before. A syntax node holds only relative offsets, so a block mapping
 * that is written again, character for character, is the node that was read then.
 */
import type { Scanner } from './scanner';
import type { SyntaxNode } from './syntax';

interface Block {
  readonly text: string;
  readonly node: SyntaxNode;
  readonly depth: number;
  readonly visits: number;
}

/** Blocks are looked up by this much of their start. Shorter ones are as quickly read. */
const OPENING_LENGTH = 128;
const NEXT_LINE = /\n *(?=[!"$-~])/y;

/** Whether the next line ends a mapping at `indent`, and any scalar that it ends with. */
function isClosedAt(scanner: Scanner, end: number, indent: number): boolean {
  const next = scanner.endOf(NEXT_LINE, end);
  return next >= 0 && next - end - 1 < indent;
}

/** Holds slices of the text, so it must not outlive the reading. */
export class EarlierBlocks {
  private readonly byOpening = new Map<string, Block>();

  /** Steps over the block mapping that starts here, if it is the latest one that started the same way. */
  reuse(scanner: Scanner): SyntaxNode | undefined {
    const { pos, text } = scanner;
    const block = this.byOpening.get(text.slice(pos, pos + OPENING_LENGTH));
    if (!block || block.node.indent !== scanner.column || block.depth < scanner.depth) return undefined;
    const end = pos + block.text.length;
    if (!isClosedAt(scanner, end, block.node.indent) || text.slice(pos, end) !== block.text) return undefined;
    if (!scanner.anchors.countRun(block.visits)) return undefined;
    scanner.spendAllowance(block.visits);
    scanner.pos = scanner.lastEnd = end;
    scanner.skipToToken();
    return block.node;
  }

  /** To be called when `node` has just been read. */
  remember(scanner: Scanner, node: SyntaxNode): void {
    const { length, indent, plainVisits: visits } = node;
    if (length < OPENING_LENGTH || visits === undefined || scanner.isEntangled) return;
    const start = scanner.lastEnd - length;
    const holdsSilencer = (scanner.silencers.at(-1)?.offset ?? -1) >= start;
    if (holdsSilencer || !isClosedAt(scanner, scanner.lastEnd, indent)) return;
    const text = scanner.text.slice(start, scanner.lastEnd);
    this.byOpening.set(text.slice(0, OPENING_LENGTH), { text, node, depth: scanner.depth, visits });
  }
}
