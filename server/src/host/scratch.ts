/** Private temporary folders, for the copies that programs work on. Nothing here can write outside one. */
import { mkdirSync, mkdtempSync, realpathSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { basename, dirname, join, resolve } from 'node:path';
import { isInside } from './paths';
import { SCRATCH_PREFIX, watch } from './watchdog';

/** Up to this many entries are removed faster at once than on other threads. */
const FEW_ENTRIES = 16;

/** Names are relative to it, or absolute and inside it. */
export class Scratch {
  private readonly folders = new Set<string>();
  private entries = 0;

  constructor(readonly path: string) {
    this.folders.add(path);
  }

  /** Gives the file's path. */
  write(name: string, content: string | Buffer): string {
    const file = this.placeFor(name);
    writeFileSync(file, content);
    return file;
  }

  makeFolder(name: string): string {
    const folder = this.pathOf(name);
    if (!this.folders.has(folder)) mkdirSync(folder, { recursive: true });
    this.folders.add(folder);
    return folder;
  }

  /** A symbolic link, unless it would lead out. Make links last, so that nothing is written through one. */
  link(name: string, target: string): void {
    const link = this.placeFor(name);
    if (isInside(this.path, resolve(dirname(link), target))) symlinkSync(target, link);
  }

  async remove(): Promise<void> {
    const options = { recursive: true, force: true };
    if (this.entries + this.folders.size <= FEW_ENTRIES) rmSync(this.path, options);
    else await rm(this.path, options);
  }

  private placeFor(name: string): string {
    const path = this.pathOf(name);
    this.makeFolder(dirname(path));
    this.entries++;
    return path;
  }

  private pathOf(name: string): string {
    const path = resolve(this.path, name);
    if (!isInside(this.path, path)) throw new Error(`${name} is outside the scratch folder.`);
    return path;
  }
}

/** The folder lasts as long as `work`. */
export async function withScratch<Result>(work: (scratch: Scratch) => Promise<Result>): Promise<Result> {
  const scratch = new Scratch(realpathSync(mkdtempSync(join(tmpdir(), SCRATCH_PREFIX))));
  const forget = watch(basename(scratch.path));
  try {
    return await work(scratch);
  } finally {
    await scratch.remove();
    forget();
  }
}
