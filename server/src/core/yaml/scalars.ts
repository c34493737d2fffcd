/** Scalars and keys as syntax nodes. */
import { keyValue } from '../model/build';
import { isCollection, type Value } from '../model/value';
import { readBlockScalar } from './block-scalar';
import { ASTERISK, BAR, COLON, DOUBLE_QUOTE, GREATER, SINGLE_QUOTE, endsToken, isBlank } from './characters';
import { propertyEnd, readAlias, readProperty, startsProperty, withProperties, type Pending } from './properties';
import { resolvePlain, resolveTagged, toKey, toValue, type Resolved } from './resolve';
import { plainLineEnd, quotedLineEnd, readPlain, readQuoted, startsPlain } from './scalar-text';
import type { Scanner } from './scanner';
import { NO_ENTRIES, SKIMMED, isBlockScalar, type ScalarStyle, type SyntaxNode } from './syntax';

const MAX_KEY_LENGTH = 1024;
/** Nearly every key is one of these, which need none of the general steps. */
const WORD_KEY = /[A-Za-z][\w./-]{0,255}(?=:[ \n])/y;
const NOT_A_JSON_NUMBER = 'JSON has no infinity or NaN, so kubectl refuses this value. Quote it if it is text.';

export interface Key {
  readonly name: string;
  readonly merges: boolean;
  /** Takes the place of the entry's value, where JSON cannot have such a key. */
  readonly unwritable?: Value;
}

/** The meaning of anchored scalars, for aliases that are used as keys: there `1.0` and `1` differ. */
const anchoredMeanings = new WeakMap<SyntaxNode, Resolved>();

function styleAt(scanner: Scanner): ScalarStyle {
  const code = scanner.at(scanner.pos);
  if (code === DOUBLE_QUOTE) return 'double-quoted';
  if (code === SINGLE_QUOTE) return 'single-quoted';
  if (scanner.flowDepth === 0 && (code === BAR || code === GREATER)) return code === BAR ? 'literal' : 'folded';
  if (!startsPlain(scanner, scanner.pos))
    scanner.refuse('A value cannot start with this character here. Quote it if it is text.');
  return 'plain';
}

function readText(scanner: Scanner, style: ScalarStyle, indent: number): string {
  if (style === 'plain') return readPlain(scanner, indent);
  return isBlockScalar(style) ? readBlockScalar(scanner, indent) : readQuoted(scanner);
}

function meaningOf(
  scanner: Scanner,
  text: string,
  style: ScalarStyle,
  tag: string | undefined,
  start: number,
): Resolved {
  if (tag === undefined) return style === 'plain' ? resolvePlain(text) : text;
  const resolved = resolveTagged(text, tag);
  return resolved === undefined ? scanner.refuse(`This value is not what its ${tag} tag says.`, start) : resolved;
}

function scalarNode(
  scanner: Scanner,
  meaning: Resolved,
  style: ScalarStyle,
  start: number,
  indent: number,
  pending: Pending | undefined,
): SyntaxNode {
  const value = toValue(meaning) ?? scanner.refuseLater(NOT_A_JSON_NUMBER, start);
  const node = withProperties(
    scanner,
    { style, value, length: scanner.lastEnd - start, entries: NO_ENTRIES, indent },
    pending,
  );
  scanner.lastMeaning = meaning;
  if (pending?.anchor !== undefined && typeof meaning !== 'string') anchoredMeanings.set(node, meaning);
  return node;
}

/** A value that is left out, right after what was last read. */
export function blankNode(scanner: Scanner, indent: number, pending?: Pending): SyntaxNode {
  scanner.countNode();
  return scalarNode(
    scanner,
    meaningOf(scanner, '', 'plain', pending?.tag, scanner.lastEnd),
    'plain',
    scanner.lastEnd,
    indent,
    pending,
  );
}

export function readScalarOrAlias(scanner: Scanner, indent: number, pending: Pending | undefined): SyntaxNode {
  if (scanner.at(scanner.pos) === ASTERISK) return readAlias(scanner, indent, pending);
  const start = scanner.pos;
  const style = styleAt(scanner);
  const text = readText(scanner, style, indent);
  scanner.countNode();
  if (scanner.isSkimming) return withProperties(scanner, SKIMMED, pending);
  return scalarNode(scanner, meaningOf(scanner, text, style, pending?.tag, start), style, start, indent, pending);
}

function skipBlanks(scanner: Scanner, from: number): number {
  let at = from;
  while (isBlank(scanner.at(at))) at++;
  return at;
}

/** Looks ahead for `key:` on this line, and gives the colon's offset or -1. */
export function findKeyColon(scanner: Scanner): number {
  const wordEnd = scanner.endOf(WORD_KEY, scanner.pos);
  if (wordEnd >= 0) return wordEnd;
  const limit = scanner.pos + MAX_KEY_LENGTH;
  let at = scanner.pos;
  while (startsProperty(scanner.at(at)) && at <= limit) at = skipBlanks(scanner, propertyEnd(scanner, at));
  const code = scanner.at(at);
  if (code === ASTERISK) at = propertyEnd(scanner, at);
  else if (code === DOUBLE_QUOTE || code === SINGLE_QUOTE) at = quotedLineEnd(scanner, at, limit);
  else if (startsPlain(scanner, at)) at = plainLineEnd(scanner, at);
  if (at <= scanner.pos) return -1;
  at = skipBlanks(scanner, at);
  return at <= limit && scanner.at(at) === COLON && (scanner.flowDepth > 0 || endsToken(scanner.at(at + 1))) ? at : -1;
}

function keyOf(scanner: Scanner, meaning: Resolved, start: number, merges: boolean): Key {
  const name = toKey(meaning);
  if (name === undefined)
    return {
      name: `\0${start}`,
      merges,
      unwritable: scanner.refuseLater(
        'kubectl takes no key that is null, or an integer this large. Quote it if it is text.',
        start,
      ),
    };
  // A merge key is not decoded, so kubectl does not count it.
  if (merges) scanner.anchors.visits--;
  return { name: scanner.isSkimming ? name : keyValue(name).value, merges };
}

/** The key that a node stands for, after `?` or alone in braces. To be called when it has just been read. */
export function nodeAsKey(scanner: Scanner, node: SyntaxNode, start: number): Key {
  const { value, style, properties, alias } = node;
  if (alias || properties?.anchor !== undefined) scanner.isEntangled = true;
  if (isCollection(value))
    scanner.refuse(
      'A key must be text, a number or a boolean, not a list or a mapping. Quote it if it is text.',
      start,
    );
  if (value.kind === 'string')
    return keyOf(scanner, value.value, start, style === 'plain' && !properties?.tag && value.value === '<<');
  return keyOf(scanner, alias ? (anchoredMeanings.get(alias.target) ?? null) : scanner.lastMeaning, start, false);
}

export function skipScalar(scanner: Scanner): void {
  readText(scanner, styleAt(scanner), -1);
}

/** Reads the key in front of the colon that `findKeyColon` found. */
export function readKey(scanner: Scanner, colon: number, indent: number): Key {
  const start = scanner.pos;
  if (scanner.endOf(WORD_KEY, start) === colon) {
    scanner.lastEnd = scanner.pos = colon;
    scanner.keyAllowed = false;
    scanner.countNode();
    return keyOf(scanner, resolvePlain(scanner.text.slice(start, colon)), start, false);
  }
  let pending: Pending | undefined;
  while (startsProperty(scanner.at(scanner.pos))) {
    pending = readProperty(scanner, pending);
    scanner.pos = skipBlanks(scanner, scanner.pos);
  }
  if (scanner.pos === colon) return nodeAsKey(scanner, blankNode(scanner, indent, pending), start);
  if (scanner.at(scanner.pos) === ASTERISK) return nodeAsKey(scanner, readAlias(scanner, indent, pending), start);
  const textStart = scanner.pos;
  const style = styleAt(scanner);
  const text = readText(scanner, style, indent);
  const meaning = meaningOf(scanner, text, style, pending?.tag, start);
  scanner.countNode();
  if (pending?.anchor !== undefined) {
    scanner.isEntangled = true;
    const value = toValue(meaning) ?? scanner.refuseLater(NOT_A_JSON_NUMBER, start);
    anchoredMeanings.set(
      withProperties(
        scanner,
        { style, value, length: scanner.lastEnd - textStart, entries: NO_ENTRIES, indent },
        pending,
      ),
      meaning,
    );
  }
  const merges =
    text === '<<' &&
    (pending?.tag === undefined ? style === 'plain' : pending.tag === '!!merge' || pending.tag === '!');
  return keyOf(scanner, meaning, start, merges);
}
