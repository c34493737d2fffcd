import { TextBuilder } from '../text/builder';
import { BAR, END, HASH, TAB, isBlank, isBreak } from './characters';
import type { Scanner } from './scanner';

const HEADER = /[|>](?:([+-])([1-9])?|([1-9])([+-])?)?[ \t]*/y;

interface Gap {
  readonly breaks: string;
  readonly widest: number;
}

/** Steps over empty lines and the indentation of the next one. `indent` is Infinity until it is known. */
function skipEmptyLines(scanner: Scanner, indent: number): Gap {
  let breaks = '';
  let widest = 0;
  for (;;) {
    scanner.skipSpaces();
    if (scanner.column > indent) scanner.pos = scanner.lineStart + indent;
    widest = Math.max(widest, scanner.column);
    const code = scanner.at(scanner.pos);
    if (code === TAB && scanner.column < indent)
      scanner.refuse('A tab is used for indentation in a block of text; YAML takes only spaces.');
    if (!isBreak(code)) return { breaks, widest };
    breaks += scanner.takeBreak();
  }
}

/** Reads a `|` or `>` scalar inside a block at column `parentIndent`. */
export function readBlockScalar(scanner: Scanner, parentIndent: number): string {
  const isLiteral = scanner.at(scanner.pos) === BAR;
  HEADER.lastIndex = scanner.pos;
  const header = HEADER.exec(scanner.text) ?? [];
  const [written = ''] = header;
  const chomping = header[1] ?? header[4];
  const increment = header[2] ?? header[3];
  scanner.lastEnd = scanner.pos + written.trimEnd().length;
  scanner.pos += written.length;
  if (scanner.at(scanner.pos) === HASH) scanner.skipComment();
  if (!isBreak(scanner.at(scanner.pos)))
    scanner.refuse(
      'After "|" or ">", the text starts on the next line. Quote the value if it starts with that character.',
    );
  scanner.takeBreak();

  const stated = increment === undefined ? Infinity : Math.max(parentIndent, 0) + Number(increment);
  let gap = skipEmptyLines(scanner, stated);
  const indent = increment === undefined ? Math.max(gap.widest, parentIndent + 1, 1) : stated;
  const parts = new TextBuilder();
  let lineBreak = '';
  let wasIndented = false;
  while (scanner.column === indent && scanner.at(scanner.pos) !== END) {
    const isIndented = isBlank(scanner.at(scanner.pos));
    const folds = !isLiteral && !wasIndented && !isIndented && lineBreak === '\n';
    const end = scanner.lineEnd(scanner.pos);
    parts.add(folds ? gap.breaks || ' ' : lineBreak + gap.breaks);
    parts.add(scanner.text.slice(scanner.pos, end));
    scanner.lastEnd = scanner.pos = end;
    wasIndented = isIndented;
    lineBreak = scanner.takeBreak();
    gap = skipEmptyLines(scanner, indent);
  }
  if (chomping !== '-') parts.add(lineBreak);
  if (chomping === '+') parts.add(gap.breaks);
  scanner.keyAllowed = true;
  return parts.toString();
}
