import { detach } from './detach';
import type { TextEdit } from './edit';
import type { Position, Range, Span } from './location';
import { lastIndexIn } from './search';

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

/** A chunk at its place in one version of the text. */
interface Placed {
  readonly chunk: Chunk;
  readonly index: number;
  readonly offset: number;
  readonly firstLine: number;
}

const NOTHING: Placed = { chunk: chunkOf(''), index: 0, offset: 0, firstLine: 0 };

/** Immutable text in chunks, so that an edit copies a few kilobytes and not the file. */
export class TextBuffer {
  readonly length: number;
  readonly lineCount: number;
  private readonly placed: readonly Placed[];

  private constructor(
    private readonly chunks: readonly Chunk[],
    private readonly whole?: string,
  ) {
    let offset = 0;
    let firstLine = 0;
    this.placed = chunks.map((chunk, index) => {
      const placed = { chunk, index, offset, firstLine };
      offset += chunk.text.length;
      firstLine += chunk.lineEnds.length;
      return placed;
    });
    this.length = offset;
    this.lineCount = firstLine + 1;
  }

  static of(text: string): TextBuffer {
    return new TextBuffer(
      chunksOf(text, (slice) => slice),
      text,
    );
  }

  edit(edit: TextEdit): TextBuffer {
    const first = this.chunkAt(edit.start);
    const last = this.chunkAt(edit.end);
    const head = first.chunk.text.slice(0, edit.start - first.offset);
    const tail = last.chunk.text.slice(edit.end - last.offset);
    return new TextBuffer(
      this.chunks
        .slice(0, first.index)
        .concat(chunksOf(head + edit.text + tail, detach), this.chunks.slice(last.index + 1)),
    );
  }

  slice(start: number, end: number = this.length): string {
    if (this.whole !== undefined) return this.whole.slice(start, end);
    return this.placed
      .slice(this.chunkAt(start).index, this.chunkAt(end).index + 1)
      .map(({ chunk, offset }) => chunk.text.slice(Math.max(0, start - offset), Math.max(0, end - offset)))
      .join('');
  }

  toString(): string {
    return this.slice(0);
  }

  positionAt(offset: number): Position {
    const clamped = Math.max(0, Math.min(offset, this.length));
    const { chunk, firstLine, offset: chunkStart } = this.chunkAt(clamped);
    const within = clamped - chunkStart;
    const previous = lastIndexIn(chunk.lineEnds, (lineEnd) => lineEnd <= within);
    return { line: firstLine + previous + 1, character: within - (chunk.lineEnds[previous] ?? 0) };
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
    const { chunk, offset, firstLine } = this.lastChunkWhere((placed) => placed.firstLine < line);
    return offset + (chunk.lineEnds[line - firstLine - 1] ?? chunk.text.length);
  }

  rangeOf(span: Span): Range {
    return { start: this.positionAt(span.start), end: this.positionAt(span.end) };
  }

  private chunkAt(offset: number): Placed {
    return this.lastChunkWhere((placed) => placed.offset <= offset);
  }

  private lastChunkWhere(holds: (placed: Placed) => boolean): Placed {
    return this.placed[lastIndexIn(this.placed, holds)] ?? NOTHING;
  }
}
