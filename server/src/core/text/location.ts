/** Zero-based; characters are UTF-16 code units. */
export interface Position {
  readonly line: number;
  readonly character: number;
}

export interface Range {
  readonly start: Position;
  readonly end: Position;
}

export interface Location {
  readonly file: string;
  readonly range: Range;
}

/** Offsets in UTF-16 code units; `end` is exclusive. */
export interface Span {
  readonly start: number;
  readonly end: number;
}

export function startOfFile(file: string): Location {
  const origin = { line: 0, character: 0 };
  return { file, range: { start: origin, end: origin } };
}
