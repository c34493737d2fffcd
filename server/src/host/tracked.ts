/** The files that git tracks, from its index. No program is run, so this works in an untrusted workspace too. */
import { join, resolve } from 'node:path';
import { listFolder, readBytes } from './disk';
import { isFolder, statOf } from './files';
import { relativePosix } from './paths';

const HEADER_BYTES = 12;
/** Times, device, inode, mode, owner and size. */
const STAT_BYTES = 40;
const HAS_MORE_FLAGS = 0x4000;

/** The layout is in gitformat-index(5). Throws where the data ends early. */
function namesIn(index: Buffer, hashBytes: number): string[] {
  if (index.toString('latin1', 0, 4) !== 'DIRC') return [];
  const isCompressed = index.readUInt32BE(4) === 4;
  const names: string[] = [];
  let name: Buffer = Buffer.alloc(0);
  for (let left = index.readUInt32BE(8), start = HEADER_BYTES; left > 0; left--) {
    let at = start + STAT_BYTES + hashBytes;
    at += index.readUInt16BE(at) & HAS_MORE_FLAGS ? 4 : 2;
    let dropped = name.length;
    if (isCompressed) {
      dropped = index.readUInt8(at) & 0x7f;
      while (index.readUInt8(at++) & 0x80) dropped = ((dropped + 1) << 7) | (index.readUInt8(at) & 0x7f);
    }
    const end = index.indexOf(0, at);
    if (end < 0) break;
    name = Buffer.concat([name.subarray(0, name.length - dropped), index.subarray(at, end)]);
    names.push(name.toString());
    start = isCompressed ? end + 1 : start + ((end - start + 8) & ~7);
  }
  return names;
}

function textOf(path: string): string {
  try {
    return readBytes(path).toString().trim();
  } catch {
    return '';
  }
}

function trackedNames(top: string): string[] {
  const link = join(top, '.git');
  // In a work tree or a submodule, .git is a file that names the folder.
  const folder = isFolder(link) ? link : resolve(top, textOf(link).replace(/^gitdir: /, ''));
  const common = resolve(folder, textOf(join(folder, 'commondir')));
  const hashBytes = /objectformat\s*=\s*sha256/i.test(textOf(join(common, 'config'))) ? 32 : 20;
  try {
    // The copy of an earlier commit has no index of its own.
    const holder = statOf(join(folder, 'index')) ? folder : common;
    const indexes = listFolder(holder).filter(({ name }) => /^(index$|sharedindex\.)/.test(name));
    return indexes.flatMap(({ path }) => namesIn(readBytes(path), hashBytes));
  } catch {
    // git itself refuses to work on such a repository.
    return [];
  }
}

export class TrackedFiles {
  private names?: Set<string>;

  /** `top` holds `.git`. */
  constructor(private readonly top: string) {}

  /** Whether it is a tracked file, or a folder with one in it. */
  has(path: string): boolean {
    if (!this.names) {
      this.names = new Set();
      for (const name of trackedNames(this.top))
        for (let end = name.length; end > 0; end = name.lastIndexOf('/', end - 1)) this.names.add(name.slice(0, end));
    }
    return this.names.has(relativePosix(this.top, path).normalize('NFC'));
  }
}
