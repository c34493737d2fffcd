/** A file's text together with how it is encoded, so that it can be written back the same way. */
import { readFileSync, statSync } from 'node:fs';
import { decodeText, encodeText, type DecodedText } from '../core/text/decode';
import { InputError } from './errors';
import { refuseOversize, statOf } from './files';
import type { Write } from './writer';

export class StoredText {
  private readonly decoded: DecodedText;

  constructor(
    readonly path: string,
    /** Undefined where there is no such file. */
    readonly bytes: Buffer | undefined,
  ) {
    this.decoded = decodeText(bytes ?? Buffer.alloc(0));
  }

  /** Throws where it cannot be read; `reasonOf` words that. */
  static read(path: string): StoredText {
    refuseOversize(statSync(path).size);
    return new StoredText(path, readFileSync(path));
  }

  static readIfPresent(path: string): StoredText {
    return statOf(path) ? StoredText.read(path) : new StoredText(path, undefined);
  }

  get text(): string {
    return this.decoded.text;
  }

  /** Throws an `InputError` where bytes that no edit touches would change. */
  encode(text: string): Buffer {
    const { bytes, decoded } = this;
    if (bytes && text === decoded.text) return bytes;
    if (bytes && decoded.text.includes('\ufffd') && !encodeText(decoded).equals(bytes)) {
      const encoding = decoded.encoding.startsWith('utf-8') ? 'UTF-8' : 'UTF-16';
      throw new InputError(
        `${this.path} is not valid ${encoding}, and writing it would lose those bytes. Convert it first.`,
      );
    }
    return encodeText({ text, encoding: decoded.encoding });
  }

  /** For `writeAll`. Without a text, it removes the file. Throws as `encode` does. */
  replacedBy(text: string | undefined): Write {
    return { path: this.path, before: this.bytes, after: text === undefined ? undefined : this.encode(text) };
  }
}
