/** Mappings and sequences that are written by indentation. */
import { BAR, COLON, DASH, GREATER, QUESTION } from './characters';
import { entryOf, readCollection, type Frame, type Grammar } from './collections';
import { readFlowCollection, startsFlow } from './flow';
import { readProperty, startsProperty, withProperties, type Pending } from './properties';
import { blankNode, findKeyColon, nodeAsKey, readKey, readScalarOrAlias } from './scalars';
import type { Scanner } from './scanner';
import type { SyntaxEntry, SyntaxNode } from './syntax';
import { readWordPair } from './word-pair';

/** Whether the token here still belongs to the value of an entry at column `indent`. */
function continuesValue(scanner: Scanner, indent: number, inMapping: boolean): boolean {
  if (scanner.atDocumentEnd() || scanner.column < indent) return false;
  if (scanner.column > indent) return true;
  const code = scanner.at(scanner.pos);
  return code === BAR || code === GREATER || (inMapping && scanner.atIndicator(DASH));
}

function collectionStyleAt(scanner: Scanner): Frame['style'] | undefined {
  if (!scanner.keyAllowed) return undefined;
  if (scanner.atIndicator(DASH)) return 'block-sequence';
  return scanner.atIndicator(QUESTION) || findKeyColon(scanner) >= 0 ? 'block-mapping' : undefined;
}

function readBlockCollection(scanner: Scanner, style: Frame['style']): SyntaxNode {
  const earlier = style === 'block-mapping' ? scanner.earlierBlocks : undefined;
  const reused = earlier?.reuse(scanner);
  if (reused) return reused;
  const node = readCollection(scanner, BLOCK, { style, start: scanner.pos, indent: scanner.column }, true);
  earlier?.remember(scanner, node);
  return node;
}

/** Reads the value that follows a key or dash at column `indent`, or a whole document for -1. */
export function readBlockNode(scanner: Scanner, indent: number, inMapping: boolean): SyntaxNode {
  let pending: Pending | undefined;
  for (;;) {
    scanner.skipToToken();
    if (!continuesValue(scanner, indent, inMapping)) return blankNode(scanner, indent, pending);
    const style = collectionStyleAt(scanner);
    if (style) return withProperties(scanner, readBlockCollection(scanner, style), pending);
    const code = scanner.at(scanner.pos);
    if (startsFlow(code)) return withProperties(scanner, readFlowCollection(scanner, indent), pending);
    if (!startsProperty(code)) return readScalarOrAlias(scanner, indent, pending);
    pending = readProperty(scanner, pending);
  }
}

function takeIndicator(scanner: Scanner, keyMayFollow: boolean): void {
  scanner.consume();
  scanner.keyAllowed = keyMayFollow;
}

/** `? key` and `: value`, as generators write keys of more than 128 characters. */
function readExplicitPair(scanner: Scanner, frame: Frame): SyntaxEntry {
  const start = scanner.pos;
  takeIndicator(scanner, true);
  const key = nodeAsKey(scanner, readBlockNode(scanner, frame.indent, true), start);
  const keyEnd = scanner.lastEnd;
  scanner.skipToToken();
  const hasValue = scanner.keyAllowed && scanner.column === frame.indent && scanner.atIndicator(COLON);
  if (hasValue) takeIndicator(scanner, true);
  const head = { start, keyEnd, end: scanner.lastEnd, key };
  return entryOf(
    scanner,
    frame,
    head,
    hasValue ? readBlockNode(scanner, frame.indent, true) : blankNode(scanner, frame.indent),
  );
}

function readPair(scanner: Scanner, frame: Frame): SyntaxEntry {
  const start = scanner.pos;
  const colon = findKeyColon(scanner);
  if (colon < 0)
    scanner.refuse(
      scanner.atIndicator(DASH)
        ? 'This list item stands among the keys of a mapping.'
        : 'A key is expected here, with a colon and a space after it.',
    );
  const key = readKey(scanner, colon, frame.indent);
  const head = { start, keyEnd: scanner.lastEnd, end: colon + 1, key };
  scanner.pos = colon;
  takeIndicator(scanner, false);
  return entryOf(scanner, frame, head, readBlockNode(scanner, frame.indent, true));
}

export function refuseLeftover(scanner: Scanner): never {
  if (scanner.atIndicator(COLON))
    scanner.refuse(
      'This colon makes a key of what is already a value. Check the indentation and the line above, or quote the text.',
    );
  scanner.refuse(
    scanner.keyAllowed
      ? 'The indentation of this line matches no block above it.'
      : 'There is more text after the end of a value. Quote the whole value.',
  );
}

export const BLOCK: Grammar = {
  readEntry(scanner, frame) {
    if (frame.style === 'block-mapping')
      return (
        readWordPair(scanner, frame) ??
        (scanner.atIndicator(QUESTION) ? readExplicitPair(scanner, frame) : readPair(scanner, frame))
      );
    const start = scanner.pos;
    takeIndicator(scanner, true);
    return entryOf(
      scanner,
      frame,
      { start, keyEnd: start + 1, end: start + 1 },
      readBlockNode(scanner, frame.indent, false),
    );
  },

  advance(scanner, frame) {
    scanner.skipToToken();
    if (scanner.atDocumentEnd() || scanner.column < frame.indent) return false;
    if (!scanner.keyAllowed || scanner.column > frame.indent) refuseLeftover(scanner);
    // A sequence may stand at the column of its key, and then the next key ends it.
    return frame.style === 'block-mapping' || scanner.atIndicator(DASH);
  },
};
