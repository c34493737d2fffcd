/** Cuts shell text into words and operators. */
import type { Traced } from './traced';

export interface Token {
  readonly isOperator: boolean;
  /** With its quotes. */
  readonly written: Traced;
}

const OPERATOR = /\|\||&&|;;|\|&|\d*(?:<<<|<<-?|&>>?|>>|[<>]&|[<>](?!\())|[;&|()\n]/y;
const GAP = /(?:[ \t\r]|\\\r?\n)+|#[^\n]*/y;
const CLOSERS: Readonly<Record<string, string>> = { '(': ')', '{': '}', '"': '"', '`': '`' };

function matchAt(pattern: RegExp, text: string, at: number): string | undefined {
  pattern.lastIndex = at;
  return pattern.exec(text)?.[0];
}

/** The index after the quotation, substitution or single character that starts at `start`. */
export function endOfPart(text: string, start: number, isQuoted = false): number {
  const awaited: string[] = [];
  let at = start;
  do {
    const sign = text.charAt(at);
    const isInQuotes = awaited.length === 0 ? isQuoted : awaited.at(-1) === '"';
    const opens =
      (sign === '$' && /[({]/.test(text.charAt(at + 1))) || (!isInQuotes && /[<>]/.test(sign) && text[at + 1] === '(');
    if (sign === '\\') at++;
    else if (sign === awaited.at(-1)) awaited.pop();
    else if (opens) awaited.push(CLOSERS[text.charAt(++at)] ?? '');
    else if (sign === '"' || sign === '`' || (sign === '(' && awaited.at(-1) === ')'))
      awaited.push(CLOSERS[sign] ?? '');
    else if (sign === "'" && !isInQuotes) at = text.includes("'", at + 1) ? text.indexOf("'", at + 1) : text.length;
    at++;
  } while (awaited.length > 0 && at < text.length);
  return Math.min(at, text.length);
}

/** The index after the line that ends a here-document. */
function endOfDocument(text: string, from: number, delimiter: string): number {
  let at = from;
  while (at < text.length) {
    const end = text.includes('\n', at) ? text.indexOf('\n', at) : text.length;
    if (text.slice(at, end).trim() === delimiter) return end;
    at = end + 1;
  }
  return text.length;
}

/** Comments and the bodies of here-documents are left out. */
export function tokensOf(script: Traced): Token[] {
  const { text } = script;
  const tokens: Token[] = [];
  const delimiters: string[] = [];
  for (let at = 0; at < text.length; ) {
    const gap = matchAt(GAP, text, at);
    const operator = gap ?? matchAt(OPERATOR, text, at);
    let end = at + (operator?.length ?? 0);
    while (!operator && end < text.length && (end === at || !/[ \t\r\n;&|()<>]/.test(text.charAt(end))))
      end = endOfPart(text, end);
    if (!operator && /^\d*<<-?$/.test(tokens.at(-1)?.written.text ?? ''))
      delimiters.push(text.slice(at, end).replace(/["'\\]/g, ''));
    if (!gap) tokens.push({ isOperator: operator !== undefined, written: script.slice(at, end) });
    if (operator === '\n') for (const delimiter of delimiters.splice(0)) end = endOfDocument(text, end, delimiter);
    at = end;
  }
  return tokens;
}
