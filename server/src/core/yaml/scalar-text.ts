/** The text of plain and quoted scalars, with their line breaks folded. */
import { TextBuilder } from '../text/builder';
import {
  BACKSLASH,
  COLON,
  DASH,
  DOUBLE_QUOTE,
  HASH,
  QUESTION,
  SINGLE_QUOTE,
  TAB,
  endsToken,
  isBlank,
  isBreak,
} from './characters';
import type { Scanner } from './scanner';

const INDICATORS = new Set([...',[]{}#&*!|>\'"%@`'].map((character) => character.charCodeAt(0)));

/** Characters that cannot end a scalar, or a piece of one. */
const BLOCK_RUN = /[^:#\n\r\x85\u2028\u2029]*/y;
const FLOW_RUN = /[^:#,?[\]{}\n\r\x85\u2028\u2029]*/y;
const SINGLE_QUOTED_RUN = /[^'\n\r\x85\u2028\u2029]*/y;
const DOUBLE_QUOTED_RUN = /[^"\\\n\r\x85\u2028\u2029]*/y;

export function startsPlain(scanner: Scanner, offset: number): boolean {
  const code = scanner.at(offset);
  if (code === DASH) return !endsToken(scanner.at(offset + 1));
  if (code === QUESTION || code === COLON) return scanner.flowDepth === 0 && !endsToken(scanner.at(offset + 1));
  return !endsToken(code) && !INDICATORS.has(code);
}

/** Where a plain scalar's text ends on the line of `from`, without blanks at its end. */
export function plainLineEnd(scanner: Scanner, from: number): number {
  const run = scanner.flowDepth > 0 ? FLOW_RUN : BLOCK_RUN;
  let end = scanner.endOf(run, from);
  for (let code = scanner.at(end); code === COLON || code === HASH; code = scanner.at(end)) {
    if (code === COLON ? endsToken(scanner.at(end + 1)) : end > from && isBlank(scanner.at(end - 1))) break;
    end = scanner.endOf(run, end + 1);
  }
  while (end > from && isBlank(scanner.at(end - 1))) end--;
  return Math.max(from, end);
}

/** Steps over line breaks and the blanks after them, and returns what they fold to. */
function fold(scanner: Scanner, tabsFromColumn: number, escaped = false): string {
  const first = scanner.takeBreak();
  let rest = '';
  for (;;) {
    scanner.skipSpaces();
    const code = scanner.at(scanner.pos);
    if (isBreak(code)) {
      rest += scanner.takeBreak();
    } else if (code === TAB) {
      if (scanner.column < tabsFromColumn) scanner.refuse('A tab is used for indentation; YAML takes only spaces.');
      scanner.pos++;
    } else {
      if (escaped) return rest;
      return first === '\n' ? rest || ' ' : first + rest;
    }
  }
}

/** Leaves the scanner on the next token where the scalar ends its line, since only that shows that it has ended. */
export function readPlain(scanner: Scanner, indent: number): string {
  const parts = new TextBuilder();
  for (let joint = ''; ; ) {
    const end = plainLineEnd(scanner, scanner.pos);
    if (end === scanner.pos) break;
    parts.add(joint + scanner.text.slice(scanner.pos, end));
    scanner.lastEnd = scanner.pos = end;
    scanner.keyAllowed = false;
    while (isBlank(scanner.at(scanner.pos))) scanner.pos++;
    if (!isBreak(scanner.at(scanner.pos))) break;
    joint = fold(scanner, indent + 1);
    scanner.keyAllowed = true;
    if (
      (scanner.flowDepth === 0 && scanner.column <= indent) ||
      scanner.at(scanner.pos) === HASH ||
      scanner.atDocumentEnd()
    )
      break;
  }
  return parts.toString();
}

const ESCAPES: Readonly<Record<string, string>> = {
  '0': '\0',
  a: '\x07',
  b: '\b',
  t: '\t',
  '\t': '\t',
  n: '\n',
  v: '\v',
  f: '\f',
  r: '\r',
  e: '\x1b',
  ' ': ' ',
  '"': '"',
  "'": "'",
  '\\': '\\',
  N: '\x85',
  _: '\xa0',
  L: '\u2028',
  P: '\u2029',
};
const HEX_DIGITS: Readonly<Record<string, number>> = { x: 2, u: 4, U: 8 };

/** Up to the last of the escapes that mean the same in JSON. The bound keeps the matcher's stack small. */
// eslint-disable-next-line no-control-regex -- JSON takes none of them unescaped
const AS_IN_JSON = /(?:[^"\\\x00-\x1f\x85\u2028\u2029]*\\["\\bfnrt]){0,4096}/y;

/** One or more, with the text between them: a file that is quoted as one string has an escape every few characters. */
function readEscapes(scanner: Scanner): string {
  const start = scanner.pos;
  scanner.pos = scanner.endOf(AS_IN_JSON, start);
  return scanner.pos > start ? JSON.parse(`"${scanner.text.slice(start, scanner.pos)}"`) : readEscape(scanner);
}

function readEscape(scanner: Scanner): string {
  const start = scanner.pos++;
  if (isBreak(scanner.at(scanner.pos))) return fold(scanner, 0, true);
  const letter = scanner.text[scanner.pos++] ?? '';
  const digits = HEX_DIGITS[letter];
  if (digits === undefined)
    return (
      ESCAPES[letter] ??
      scanner.refuse('kubectl does not know this backslash escape. Double the backslash, or use single quotes.', start)
    );
  const hex = scanner.text.slice(scanner.pos, scanner.pos + digits);
  const code = /^[0-9a-f]+$/i.test(hex) ? parseInt(hex, 16) : NaN;
  if (!(code <= 0x10ffff) || (code >= 0xd800 && code <= 0xdfff))
    scanner.refuse(
      `This escape needs ${digits} hexadecimal digits that name a character, and not half of a surrogate pair.`,
      start,
    );
  scanner.pos += digits;
  return String.fromCodePoint(code);
}

/** Continuation lines may have any indentation, as kubectl allows. */
export function readQuoted(scanner: Scanner): string {
  const { text } = scanner;
  const start = scanner.pos++;
  const quote = text.charCodeAt(start);
  const parts = new TextBuilder();
  for (let from = scanner.pos; ; from = scanner.pos) {
    if (scanner.atDocumentEnd()) scanner.refuse('This quote is never closed.', start);
    let at = scanner.endOf(quote === DOUBLE_QUOTE ? DOUBLE_QUOTED_RUN : SINGLE_QUOTED_RUN, from);
    const code = scanner.at(at);
    scanner.pos = at;
    if (isBreak(code)) while (at > from && isBlank(text.charCodeAt(at - 1))) at--;
    parts.add(text.slice(from, at));
    if (isBreak(code)) {
      parts.add(fold(scanner, 0));
    } else if (code === BACKSLASH) {
      parts.add(readEscapes(scanner));
    } else if (code === SINGLE_QUOTE && scanner.at(at + 1) === SINGLE_QUOTE) {
      parts.add("'");
      scanner.pos += 2;
    } else if (code === quote) {
      scanner.consume();
      scanner.keyAllowed = false;
      return parts.toString();
    }
  }
}

/** The end of the quoted scalar at `start`, or -1 where it does not close on its line before `limit`. */
export function quotedLineEnd(scanner: Scanner, start: number, limit: number): number {
  const quote = scanner.at(start);
  for (let at = start + 1; at < limit && !isBreak(scanner.at(at)); at++) {
    const code = scanner.at(at);
    if (code === BACKSLASH && quote === DOUBLE_QUOTE && !isBreak(scanner.at(at + 1))) at++;
    else if (code === SINGLE_QUOTE && quote === SINGLE_QUOTE && scanner.at(at + 1) === SINGLE_QUOTE) at++;
    else if (code === quote) return at + 1;
  }
  return -1;
}
