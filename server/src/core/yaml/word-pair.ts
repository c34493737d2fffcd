/** `type: string` and its like are half the entries of a CRD. One match reads such a line. */
import { keyValue, stringValue } from '../model/build';
import type { Frame } from './collections';
import { resolvePlain } from './resolve';
import type { Scanner } from './scanner';
import { NO_ENTRIES, SKIMMED, type SyntaxEntry, type SyntaxNode } from './syntax';

/** A word, a colon, plain ASCII text that ends its line, and the indentation of the next token. */
const WORD_PAIR = /([A-Za-z][\w./-]{0,255}): ([A-Za-z][ !"$-9;-~]*)(?<! )\n( *)(?=[!"$-~])/y;

/** A power of two. */
const SHARED_NODES = 1024;
const LONGEST_SHARED = 64;
const shared = new Array<SyntaxNode | undefined>(SHARED_NODES).fill(undefined);

/** The same few words come again and again, and a node says nothing of its place but the indentation. */
function nodeOf(text: string, indent: number): SyntaxNode {
  const value = stringValue(text);
  const slot = (value.hash + indent) & (SHARED_NODES - 1);
  const known = shared[slot];
  if (known?.value === value && known.indent === indent) return known;
  const node = { style: 'plain', value, length: text.length, entries: NO_ENTRIES, indent } as const;
  if (text.length <= LONGEST_SHARED) shared[slot] = node;
  return node;
}

/** Reads the entry here as the general steps would, or leaves it to them. */
export function readWordPair(scanner: Scanner, frame: Frame): SyntaxEntry | undefined {
  const start = (WORD_PAIR.lastIndex = scanner.pos);
  const match = WORD_PAIR.exec(scanner.text);
  if (!match) return undefined;
  const key = match[1]!;
  const text = match[2]!;
  const nextColumn = match[3]!.length;
  if (nextColumn > frame.indent || resolvePlain(key) !== key || resolvePlain(text) !== text) return undefined;
  scanner.countNode();
  scanner.countNode();
  scanner.lastEnd = start + key.length + 2 + text.length;
  scanner.lineStart = scanner.lastEnd + 1;
  scanner.pos = scanner.lineStart + nextColumn;
  scanner.keyAllowed = true;
  if (scanner.isSkimming)
    return { start: 0, keyLength: 0, headLength: 0, key, merges: false, valueOffset: 0, node: SKIMMED };
  return {
    start: start - frame.start,
    keyLength: key.length,
    headLength: key.length + 1,
    key: keyValue(key).value,
    merges: false,
    valueOffset: key.length + 2,
    node: nodeOf(text, frame.indent),
  };
}
