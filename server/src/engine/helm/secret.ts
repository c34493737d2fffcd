/** From a release's record to the size of its Secret: gzip at level 9, then base64. */
import { promisify } from 'node:util';
import { deflateRaw, gzip } from 'node:zlib';
import type { RecordPart } from './record';

const WINDOW_BYTES = 32 * 1024;

/** What one file of a chart costs in the Secret. */
export interface FileShare {
  readonly file: string;
  readonly stored: number;
  readonly rendered: number;
}

export function bytesOf({ stored, rendered }: FileShare): number {
  return stored + rendered;
}

export async function secretBytesOf(record: readonly RecordPart[]): Promise<number> {
  const { length } = await promisify(gzip)(record.map(({ json }) => json).join(''), { level: 9 });
  return 4 * Math.ceil(length / 3);
}

/** Heaviest first, and adding up to `secretBytes`. Each part is compressed after the text before it, as in the whole. */
export async function sharesOf(record: readonly RecordPart[], secretBytes: number): Promise<FileShare[]> {
  const shares = new Map<string, { stored: number; rendered: number }>();
  let dictionary = Buffer.from(' ');
  let total = 0;
  for (const { file, form, json } of record) {
    const text = Buffer.from(json);
    const { length } = await promisify(deflateRaw)(text, { dictionary });
    dictionary = Buffer.concat([dictionary, text.subarray(-WINDOW_BYTES)]).subarray(-WINDOW_BYTES);
    const share = shares.get(file) ?? { stored: 0, rendered: 0 };
    shares.set(file, { ...share, [form]: share[form] + length });
    total += length;
  }
  const scaled = (bytes: number): number => Math.round((bytes * secretBytes) / total);
  return [...shares].map(([file, { stored, rendered }]) => ({ file, stored: scaled(stored), rendered: scaled(rendered) })).sort((a, b) => bytesOf(b) - bytesOf(a));
}
