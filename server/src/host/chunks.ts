import { createReadStream } from 'node:fs';

/** A file piece by piece, or standard input for `-`. For input that may be too long to hold. */
export function chunksOf(path: string): AsyncIterable<Buffer> {
  return path === '-' ? process.stdin : createReadStream(path);
}
