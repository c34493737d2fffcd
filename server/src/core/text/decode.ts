export type Encoding = 'utf-8' | 'utf-8-bom' | 'utf-16le' | 'utf-16be';

export interface DecodedText {
  /** Without a byte order mark. */
  readonly text: string;
  readonly encoding: Encoding;
}

function encodingOf(bytes: Uint8Array): Encoding {
  if (bytes[0] === 0xff && bytes[1] === 0xfe) return 'utf-16le';
  if (bytes[0] === 0xfe && bytes[1] === 0xff) return 'utf-16be';
  return bytes[0] === 0xef && bytes[1] === 0xbb && bytes[2] === 0xbf ? 'utf-8-bom' : 'utf-8';
}

/** As kubectl decodes a file: by its byte order mark, else as UTF-8, with U+FFFD for what is invalid. */
export function decodeText(bytes: Buffer): DecodedText {
  const encoding = encodingOf(bytes);
  if (encoding === 'utf-16le' || encoding === 'utf-16be')
    return { text: new TextDecoder(encoding).decode(bytes), encoding };
  return { text: bytes.toString('utf8', encoding === 'utf-8' ? 0 : 3), encoding };
}

export function encodeText({ text, encoding }: DecodedText): Buffer {
  if (encoding === 'utf-8') return Buffer.from(text);
  if (encoding === 'utf-8-bom') return Buffer.from('\ufeff' + text);
  const littleEndian = Buffer.from('\ufeff' + text, 'utf16le');
  return encoding === 'utf-16le' ? littleEndian : littleEndian.swap16();
}
