/** `[a, b]` and `{a: b}`. Their lines may have any indentation, as kubectl allows. */
import { CLOSE_BRACE, CLOSE_BRACKET, COLON, COMMA, OPEN_BRACE, OPEN_BRACKET, QUESTION } from './characters';
import { collectionNode, entryOf, readCollection, type Frame, type Grammar } from './collections';
import { readProperty, startsProperty, withProperties, type Pending } from './properties';
import { blankNode, findKeyColon, nodeAsKey, readKey, readScalarOrAlias, type Key } from './scalars';
import type { Scanner } from './scanner';
import type { SyntaxEntry, SyntaxNode } from './syntax';

export function startsFlow(code: number): boolean {
  return code === OPEN_BRACE || code === OPEN_BRACKET;
}

export function closerOf(frame: Frame): number {
  return frame.style === 'flow-mapping' ? CLOSE_BRACE : CLOSE_BRACKET;
}

function nextToken(scanner: Scanner, frame: Frame): number {
  scanner.skipToToken();
  if (scanner.atDocumentEnd())
    scanner.refuse(`This "${frame.style === 'flow-mapping' ? '{' : '['}" is never closed.`, frame.start);
  return scanner.at(scanner.pos);
}

function readFlowNode(scanner: Scanner, frame: Frame): SyntaxNode {
  let pending: Pending | undefined;
  let code = nextToken(scanner, frame);
  for (; startsProperty(code); code = nextToken(scanner, frame)) pending = readProperty(scanner, pending);
  if (code === COMMA || code === COLON || code === CLOSE_BRACE || code === CLOSE_BRACKET)
    return blankNode(scanner, frame.indent, pending);
  return startsFlow(code)
    ? withProperties(scanner, readFlowCollection(scanner, frame.indent), pending)
    : readScalarOrAlias(scanner, frame.indent, pending);
}

/** `colon` is -1 for a key after `?`, and for one without a value. */
function readPair(scanner: Scanner, frame: Frame, owner: Frame, colon: number): SyntaxEntry {
  const start = scanner.pos;
  const isExplicit = scanner.at(start) === QUESTION;
  if (isExplicit) scanner.consume();
  const key: Key =
    colon >= 0 ? readKey(scanner, colon, frame.indent) : nodeAsKey(scanner, readFlowNode(scanner, frame), start);
  const keyEnd = scanner.lastEnd;
  const hasValue = nextToken(scanner, frame) === COLON && (isExplicit || colon >= 0);
  if (hasValue) scanner.consume();
  const head = { start, keyEnd, end: scanner.lastEnd, key };
  return entryOf(scanner, owner, head, hasValue ? readFlowNode(scanner, frame) : blankNode(scanner, frame.indent));
}

function closes(scanner: Scanner, frame: Frame): boolean {
  if (nextToken(scanner, frame) !== closerOf(frame)) return false;
  scanner.consume();
  scanner.flowDepth--;
  scanner.keyAllowed = false;
  return true;
}

export const FLOW: Grammar = {
  readEntry(scanner, frame) {
    const start = scanner.pos;
    if (',:]}'.includes(scanner.text.charAt(start)))
      scanner.refuse(`A value is missing before this "${scanner.text[start]}".`);
    const colon = findKeyColon(scanner);
    if (frame.style === 'flow-mapping') return readPair(scanner, frame, frame, colon);
    const head = { start, keyEnd: start, end: start };
    if (colon < 0 && scanner.at(start) !== QUESTION) return entryOf(scanner, frame, head, readFlowNode(scanner, frame));
    const pair: Frame = { style: 'flow-pair', start, indent: frame.indent };
    scanner.countNode();
    const entry = readPair(scanner, frame, pair, colon);
    return entryOf(scanner, frame, head, collectionNode(pair, [entry], scanner.lastEnd - start));
  },

  advance(scanner, frame) {
    if (closes(scanner, frame)) return false;
    if (scanner.at(scanner.pos) !== COMMA)
      scanner.refuse(`A comma or "${String.fromCharCode(closerOf(frame))}" is missing here.`);
    scanner.consume();
    return !closes(scanner, frame);
  },
};

export function readFlowCollection(scanner: Scanner, indent: number): SyntaxNode {
  const frame: Frame = {
    style: scanner.at(scanner.pos) === OPEN_BRACE ? 'flow-mapping' : 'flow-sequence',
    start: scanner.pos,
    indent,
  };
  scanner.consume();
  scanner.flowDepth++;
  return readCollection(scanner, FLOW, frame, !closes(scanner, frame));
}
