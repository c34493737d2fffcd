/** Offsets of the line around an offset, in text whose lines end in LF or CRLF. */

/** YAML's rarer line breaks as line feeds, with every offset as it was. In JSON, all but CR are text. */
export function withLineFeeds(text: string, isJson: boolean): string {
  return text.replace(isJson ? /\r(?!\r?\n)/g : /\r(?!\r?\n)|[\x85\u2028\u2029]/g, '\n');
}

export function lineStartAt(text: string, offset: number): number {
  return offset === 0 ? 0 : text.lastIndexOf('\n', offset - 1) + 1;
}

/** Before the line break. */
export function lineEndAt(text: string, offset: number): number {
  const feed = text.indexOf('\n', offset);
  if (feed < 0) return text.length;
  return feed > offset && text[feed - 1] === '\r' ? feed - 1 : feed;
}

/** The end of the line above, before its break. */
export function previousLineEnd(text: string, offset: number): number {
  const start = lineStartAt(text, offset);
  return start - (text[start - 2] === '\r' ? 2 : 1);
}

export function matchAt(pattern: RegExp, text: string, offset: number): string {
  pattern.lastIndex = offset;
  return pattern.exec(text)?.[0] ?? '';
}

export function skipSpace(text: string, offset: number): number {
  return offset + matchAt(/[ \t\r\n]*/y, text, offset).length;
}

/** Whether a `|` scalar that ended at `offset`, in a block at column `indent`, would leave the text after it alone. */
export function blockScalarMayEndAt(text: string, offset: number, indent: number): boolean {
  const gap = text.slice(offset, skipSpace(text, offset));
  const column = gap.length - gap.lastIndexOf('\n') - 1;
  return /^(?:\r?\n)* *$/.test(gap) && (offset === text.length || (gap.includes('\n') && column <= indent));
}
