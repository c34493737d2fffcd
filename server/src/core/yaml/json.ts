/**
 * Strict JSON, which kubectl tries first on a file that starts with `{`. It has escapes and numbers that YAML reads
 * otherwise.
 */
import { FALSE, NULL, TRUE, keyValue, numberValue, stringValue } from '../model/build';
import type { Value } from '../model/value';
import {
  BACKSLASH,
  CARRIAGE_RETURN,
  COLON,
  COMMA,
  DOUBLE_QUOTE,
  LINE_FEED,
  OPEN_BRACE,
  SPACE,
  isBlank,
} from './characters';
import { entryOf, readCollection, type Frame, type Grammar } from './collections';
import { closerOf, startsFlow } from './flow';
import { fitsInt64, resolvePlain, toValue } from './resolve';
import type { Scanner } from './scanner';
import { NO_ENTRIES, SKIMMED, type SyntaxNode } from './syntax';

const LITERAL = /true|false|null|-?(?:0|[1-9]\d*)(?:\.\d+)?(?:[eE][+-]?\d+)?/y;
const WORDS: Readonly<Record<string, Value>> = { true: TRUE, false: FALSE, null: NULL };
const LONE_SURROGATE = /\p{Surrogate}/gu;

const SPECIAL_TO_YAML = /[\x7f-\x9f\u2028\u2029\ufffe\uffff]/;
const UNKNOWN_TO_YAML = /\\(?:\/|u[dD][89a-fA-F])/;
const SHORT_INTEGER = /^[1-9]\d{0,14}$/;
/** YAML looks only so far for the colon of a key. */
const SHORT_KEY = 1000;

export function noteCharactersThatDiffer(scanner: Scanner): void {
  scanner.differsFromYaml ||= !scanner.isOrdinary && SPECIAL_TO_YAML.test(scanner.text);
}

export function skipJsonSpace(scanner: Scanner): number {
  let code = scanner.at(scanner.pos);
  while (isBlank(code) || code === LINE_FEED || code === CARRIAGE_RETURN) code = scanner.at(++scanner.pos);
  return code;
}

function readString(scanner: Scanner): string {
  const start = scanner.pos;
  let hasEscapes = false;
  for (let code = scanner.at(++scanner.pos); code !== DOUBLE_QUOTE; code = scanner.at(++scanner.pos)) {
    if (code < SPACE) scanner.refuse('This JSON string is not closed on its line.', start);
    if (code === BACKSLASH) {
      hasEscapes = true;
      scanner.pos++;
    }
  }
  scanner.consume();
  if (!hasEscapes) return scanner.text.slice(start + 1, scanner.pos - 1);
  const written = scanner.text.slice(start, scanner.pos);
  scanner.differsFromYaml ||= UNKNOWN_TO_YAML.test(written);
  try {
    return (JSON.parse(written) as string).replace(LONE_SURROGATE, '\ufffd');
  } catch {
    scanner.refuse('This JSON string has an unknown backslash escape.', start);
  }
}

function readLiteral(scanner: Scanner): Value {
  const start = scanner.pos;
  LITERAL.lastIndex = start;
  const text = LITERAL.exec(scanner.text)?.[0] ?? scanner.refuse('A JSON value is expected here.');
  scanner.lastEnd = scanner.pos += text.length;
  if (scanner.isSkimming) return NULL;
  const value = WORDS[text] ?? numberOf(text) ?? scanner.refuse('This number is too large for kubectl.', start);
  scanner.differsFromYaml ||=
    value.kind === 'number' && !SHORT_INTEGER.test(text) && toValue(resolvePlain(text)) !== value;
  return value;
}

function numberOf(text: string): Value | undefined {
  if (/^-?\d{1,19}$/.test(text) && fitsInt64(BigInt(text))) return numberValue(BigInt(text));
  return Number.isFinite(Number(text)) ? numberValue(Number(text)) : undefined;
}

function closes(scanner: Scanner, frame: Frame): boolean {
  if (skipJsonSpace(scanner) !== closerOf(frame)) return false;
  scanner.consume();
  return true;
}

export function readJsonNode(scanner: Scanner): SyntaxNode {
  const code = skipJsonSpace(scanner);
  const start = scanner.pos;
  if (startsFlow(code)) {
    const frame: Frame = { style: code === OPEN_BRACE ? 'flow-mapping' : 'flow-sequence', start, indent: -1 };
    scanner.consume();
    return readCollection(scanner, JSON_GRAMMAR, frame, !closes(scanner, frame));
  }
  scanner.countNode();
  const read = code === DOUBLE_QUOTE ? readString(scanner) : readLiteral(scanner);
  if (scanner.isSkimming) return SKIMMED;
  return {
    style: code === DOUBLE_QUOTE ? 'double-quoted' : 'plain',
    value: typeof read === 'string' ? stringValue(read) : read,
    length: scanner.pos - start,
    entries: NO_ENTRIES,
    indent: -1,
  };
}

export const JSON_GRAMMAR: Grammar = {
  readEntry(scanner, frame) {
    const start = scanner.pos;
    if (frame.style === 'flow-sequence')
      return entryOf(scanner, frame, { start, keyEnd: start, end: start }, readJsonNode(scanner));
    if (scanner.at(start) !== DOUBLE_QUOTE) scanner.refuse('A JSON key in double quotes is expected here.');
    scanner.countNode();
    const name = readString(scanner);
    const key = { name: scanner.isSkimming ? name : keyValue(name).value, merges: false };
    const keyEnd = scanner.pos;
    if (skipJsonSpace(scanner) !== COLON) scanner.refuse('A colon is missing after this JSON key.', start);
    scanner.differsFromYaml ||=
      scanner.pos - start > SHORT_KEY || scanner.pos > keyEnd + 1 || scanner.at(keyEnd) < SPACE;
    scanner.consume();
    return entryOf(scanner, frame, { start, keyEnd, end: scanner.pos, key }, readJsonNode(scanner));
  },

  advance(scanner, frame) {
    if (closes(scanner, frame)) return false;
    if (scanner.at(scanner.pos) !== COMMA)
      scanner.refuse(`A comma or "${String.fromCharCode(closerOf(frame))}" is missing here.`);
    scanner.consume();
    skipJsonSpace(scanner);
    return true;
  },
};
