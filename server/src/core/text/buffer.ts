import { detach } from './detach';
import type { TextEdit } from './edit';
import type { Position, Range, Span } from './location';
import { lastIndexWhere } from './search';

const CHUNK_LENGTH = 16_384;

/** Whole lines of text. */
interface Chunk {
  readonly text: string;
  /** The offset after each line break. */
  readonly lineEnds: Uint32Array;
}

function chunkOf(text: string): Chunk {
  const ends: number[] = [];
  if (text.includes('\r')) {
    for (const match of text.matchAll(/\r\n?|\n/g)) ends.push(match.index + match[0].length);
  } else {
    for (let at = text.indexOf('\n'); at >= 0; at = text.indexOf('\n', at + 1)) ends.push(at + 1);
  }
  return { text, lineEnds: new Uint32Array(ends) };
}

function chunksOf(text: string, own: (slice: string) => string): Chunk[] {
  const chunks: Chunk[] = [];
  for (let start = 0; start < text.length; ) {
    const isLast = text.length - start < 2 * CHUNK_LENGTH;
    const end = (isLast ? 0 : text.indexOf('\n', start + CHUNK_LENGTH) + 1) || text.length;
    chunks.push(chunkOf(own(text.slice(start, end))));
    start = end;
  }
  return chunks;
}

/** Immutable text in chunks, so that an edit copies a few kilobytes and not the file. */
export class TextBuffer {
  readonly length: number;
  readonly lineCount: number;
  private readonly offsets: number[] = [];
  private readonly firstLines: number[] = [];

  private constructor(
    private readonly chunks: readonly Chunk[],
    private readonly whole?: string,
  ) {
    let offset = 0;
    let line = 0;
    for (const chunk of chunks) {
      this.offsets.push(offset);
      this.firstLines.push(line);
      offset += chunk.text.length;
      line += chunk.lineEnds.length;
    }
    this.length = offset;
    this.lineCount = line + 1;
  }

  static of(text: string): TextBuffer {
    return new TextBuffer(text === '' ? [chunkOf('')] : chunksOf(text, (slice) => slice), text);
  }

  edit(edit: TextEdit): TextBuffer {
    const first = this.chunkAt(edit.start);
    const last = this.chunkAt(edit.end);
    const head = this.chunks[first]!.text.slice(0, edit.start - this.offsets[first]!);
    const tail = this.chunks[last]!.text.slice(edit.end - this.offsets[last]!);
    const chunks = [
      ...this.chunks.slice(0, first),
      ...chunksOf(head + edit.text + tail, detach),
      ...this.chunks.slice(last + 1),
    ];
    return chunks.length === 0 ? TextBuffer.of('') : new TextBuffer(chunks);
  }

  slice(start: number, end: number = this.length): string {
    if (this.whole !== undefined) return this.whole.slice(start, end);
    const parts: string[] = [];
    for (let index = this.chunkAt(start); index < this.chunks.length && this.offsets[index]! < end; index++) {
      const offset = this.offsets[index]!;
      parts.push(this.chunks[index]!.text.slice(Math.max(0, start - offset), end - offset));
    }
    return parts.join('');
  }

  toString(): string {
    return this.slice(0);
  }

  positionAt(offset: number): Position {
    const clamped = Math.max(0, Math.min(offset, this.length));
    const index = this.chunkAt(clamped);
    const { lineEnds } = this.chunks[index]!;
    const within = clamped - this.offsets[index]!;
    const previous = lastIndexWhere(lineEnds.length, (line) => lineEnds[line]! <= within);
    return { line: this.firstLines[index]! + previous + 1, character: within - (lineEnds[previous] ?? 0) };
  }

  /** A character past the end of its line means the end of that line. */
  offsetAt(position: Position): number {
    const start = this.lineStart(position.line);
    const next = this.lineStart(position.line + 1);
    const lineBreak = /\r?\n$|\r$/.exec(this.slice(Math.max(start, next - 2), next))?.[0] ?? '';
    return Math.min(start + Math.max(0, position.character), next - lineBreak.length);
  }

  lineStart(line: number): number {
    if (line <= 0) return 0;
    if (line >= this.lineCount) return this.length;
    const index = lastIndexWhere(this.chunks.length, (chunk) => this.firstLines[chunk]! < line);
    return this.offsets[index]! + this.chunks[index]!.lineEnds[line - this.firstLines[index]! - 1]!;
  }

  rangeOf(span: Span): Range {
    return { start: this.positionAt(span.start), end: this.positionAt(span.end) };
  }

  private chunkAt(offset: number): number {
    return Math.max(
      0,
      lastIndexWhere(this.offsets.length, (index) => this.offsets[index]! <= offset),
    );
  }
}
