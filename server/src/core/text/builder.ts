const PIECES_PER_JOIN = 4096;

/** Text from millions of short pieces, which take many times its size while they are apart. */
export class TextBuilder {
  private joined = '';
  private pieces: string[] = [];

  add(piece: string): void {
    if (this.pieces.push(piece) === PIECES_PER_JOIN) this.toString();
  }

  toString(): string {
    this.joined += this.pieces.join('');
    this.pieces = [];
    return this.joined;
  }
}
