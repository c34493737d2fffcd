import {
  closeSync,
  fchmodSync,
  fchownSync,
  fsyncSync,
  openSync,
  realpathSync,
  renameSync,
  rmSync,
  writeFileSync,
  type Stats,
} from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { InputError, reasonOf } from './errors';
import { statOf } from './files';

function copyOwnerAndMode(descriptor: number, { uid, gid, mode }: Stats): void {
  try {
    fchownSync(descriptor, uid, gid);
  } catch {
    // Only root may give a file away. Whoever may replace it gets to own it, as with an editor.
  }
  fchmodSync(descriptor, mode & 0o7777);
}

/**
 * Writes beside the file and then renames, so that a reader, a kill or a full disk meets either the old content or
 * all of the new. A symbolic link stays one. Throws an `InputError`.
 */
export function replaceFile(path: string, content: Buffer): void {
  const before = statOf(path);
  const target = before ? realpathSync(path) : path;
  // Not *.yaml, so that one left by a kill is never taken for a manifest.
  const temporary = join(dirname(target), `.${basename(target).slice(0, 100)}.${process.pid}-${Date.now()}.tmp`);
  let descriptor: number | undefined;
  try {
    descriptor = openSync(temporary, 'wx', before ? 0o600 : 0o666);
    writeFileSync(descriptor, content);
    if (before) copyOwnerAndMode(descriptor, before);
    fsyncSync(descriptor);
    renameSync(temporary, target);
  } catch (error) {
    if (descriptor !== undefined) rmSync(temporary, { force: true });
    throw new InputError(`Cannot write ${path}: ${reasonOf(error)}. It is as it was.`);
  } finally {
    if (descriptor !== undefined) closeSync(descriptor);
  }
}
