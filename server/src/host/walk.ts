/** The files of a folder that kubefit looks at. */
import { readFileSync, readdirSync, realpathSync, type Dirent } from 'node:fs';
import { dirname, join } from 'node:path';
import ignore, { type Ignore } from 'ignore';
import type { SourceProblem } from '../core/model/source';
import { startOfFile } from '../core/text/location';
import { reasonOf } from './errors';
import { foldersInRepository, relativePosix, statOf } from './files';
import type { Task } from './task';

const SKIPPED_FOLDERS = new Set(['.git', 'vendor', 'node_modules', 'testdata', 'bin']);

interface IgnoreFile {
  readonly folder: string;
  readonly rules: Ignore;
}

export interface Walk {
  /** Of every type, in the order of their names. */
  readonly files: readonly string[];
  readonly problems: readonly SourceProblem[];
}

function ignoreFileIn(folder: string): IgnoreFile[] {
  const path = join(folder, '.gitignore');
  return statOf(path)?.isFile()
    ? [{ folder, rules: ignore({ ignorecase: false, allowRelativePaths: true }).add(readFileSync(path, 'utf8')) }]
    : [];
}

/** `ignoreFiles` are nearest first, and the nearest with an opinion decides. */
function isIgnored(ignoreFiles: readonly IgnoreFile[], path: string, isFolder: boolean): boolean {
  for (const { folder, rules } of ignoreFiles) {
    const { ignored, unignored } = rules.test(relativePosix(folder, path) + (isFolder ? '/' : ''));
    if (ignored || unignored) return ignored;
  }
  return false;
}

function inheritedIgnoreFiles(root: string): IgnoreFile[] {
  const folders = foldersInRepository(root);
  if (!statOf(join(folders.at(-1)!, '.git'))) return [];
  // A folder that is named outright is read even if it is ignored.
  return folders
    .slice(1)
    .flatMap(ignoreFileIn)
    .filter((file) => !isIgnored([file], root, true));
}

class Walker implements Walk {
  readonly files: string[] = [];
  readonly problems: SourceProblem[] = [];
  private readonly entered = new Set<string>();
  /** Entered last, so that a folder is known by its own name where it has one. */
  private readonly links: [string, readonly IgnoreFile[]][] = [];

  constructor(private readonly task: Task) {}

  async walk(root: string): Promise<void> {
    await this.enter(root, inheritedIgnoreFiles(root));
    for (const [link, ignoreFiles] of this.links) {
      const leadsUp = !relativePosix(realpathSync(link), realpathSync(dirname(link))).startsWith('..');
      if (!leadsUp) await this.enter(link, ignoreFiles);
    }
  }

  private async enter(folder: string, inherited: readonly IgnoreFile[]): Promise<void> {
    await this.task.pause();
    const ignoreFiles = [...ignoreFileIn(folder), ...inherited];
    for (const entry of this.entriesOf(folder)) {
      const path = join(folder, entry.name);
      const target = entry.isSymbolicLink() ? statOf(path) : entry;
      if (!target || isIgnored(ignoreFiles, path, target.isDirectory())) continue;
      if (target.isFile()) this.files.push(path);
      if (!target.isDirectory() || SKIPPED_FOLDERS.has(entry.name)) continue;
      if (entry.isSymbolicLink()) this.links.push([path, ignoreFiles]);
      else await this.enter(path, ignoreFiles);
    }
  }

  private entriesOf(folder: string): Dirent[] {
    try {
      const real = realpathSync(folder);
      if (this.entered.has(real)) return [];
      this.entered.add(real);
      return readdirSync(folder, { withFileTypes: true }).sort((a, b) => (a.name < b.name ? -1 : 1));
    } catch (error) {
      this.problems.push({ location: startOfFile(folder), message: `This folder cannot be read: ${reasonOf(error)}.` });
      return [];
    }
  }
}

/** Leaves out what git ignores, and the folders that hold other people's files. */
export async function walkFolder(root: string, task: Task): Promise<Walk> {
  const walker = new Walker(task);
  await walker.walk(root);
  return walker;
}
