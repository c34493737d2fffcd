/** A file's text together with how it is encoded, so that it can be written back the same way. */
import { readFileSync, statSync } from 'node:fs';
import { decodeText, encodeText, type DecodedText } from '../core/text/decode';
import { applyEdits, type TextEdit } from '../core/text/edit';
import { InputError } from './errors';
import { refuseOversize, statOf } from './files';
import { replaceFile } from './replace-file';

export class StoredText {
  private readonly decoded: DecodedText;

  constructor(
    private readonly path: string,
    readonly bytes: Buffer,
  ) {
    this.decoded = decodeText(bytes);
  }

  /** Throws where it cannot be read; `reasonOf` words that. */
  static read(path: string): StoredText {
    refuseOversize(statSync(path).size);
    return new StoredText(path, readFileSync(path));
  }

  get text(): string {
    return this.decoded.text;
  }

  /** Throws an `InputError` where bytes that no edit touches would change. */
  encode(text: string): Buffer {
    if (text === this.text) return this.bytes;
    if (this.text.includes('\ufffd') && !encodeText(this.decoded).equals(this.bytes)) {
      throw new InputError(
        `${this.path} is not valid ${this.decoded.encoding.startsWith('utf-8') ? 'UTF-8' : 'UTF-16'}, and writing it would lose those bytes. Convert it first.`,
      );
    }
    return encodeText({ text, encoding: this.decoded.encoding });
  }

  /** Throws an `InputError`, also where another program has written the file since it was read. */
  replaceWith(text: string): void {
    const content = this.encode(text);
    if (statOf(this.path) && !readFileSync(this.path).equals(this.bytes))
      throw new InputError(`${this.path} changed while kubefit worked on it, so it was left alone.`);
    replaceFile(this.path, content);
  }
}

/** Makes the file if there is none. */
export function editOnDisk(path: string, edits: readonly TextEdit[]): void {
  const stored = statOf(path) ? StoredText.read(path) : new StoredText(path, Buffer.alloc(0));
  if (edits.length > 0) stored.replaceWith(applyEdits(stored.text, edits));
}
