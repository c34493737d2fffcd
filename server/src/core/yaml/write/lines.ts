/** Offsets of the line around an offset. */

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
  const gap = /^(?:\r?\n)*( *)$/.exec(text.slice(offset, skipSpace(text, offset)));
  return gap !== null && (offset === text.length || (gap[0].includes('\n') && gap[1]!.length <= indent));
}
