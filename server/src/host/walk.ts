/** The files of a folder that kubefit looks at. */
import { dirname, join } from 'node:path';
import ignore, { type Ignore } from 'ignore';
import type { SourceProblem } from '../core/model/source';
import { startOfFile } from '../core/text/location';
import { listFolder, readBytes, realPathOf, type Entry } from './disk';
import { reasonOf } from './errors';
import { relativePosix, statOf } from './files';
import { foldersInRepository, gitTopOf } from './scope';
import type { Task } from './task';
import { TrackedFiles } from './tracked';

const SKIPPED_FOLDERS = new Set(['.git', 'vendor', 'node_modules', 'testdata', 'bin']);

interface IgnoreFile {
  readonly folder: string;
  readonly rules: Ignore;
}

/** What git makes of a folder. */
interface Standing {
  readonly ignoreFiles: readonly IgnoreFile[];
  readonly tracked?: TrackedFiles;
  /** Then only what is tracked counts, whatever the patterns say. */
  readonly isIgnored?: boolean;
}

export interface Walk {
  /** Of every type, in the order of their names. */
  readonly files: readonly string[];
  readonly problems: readonly SourceProblem[];
}

function ignoreFileIn(folder: string): IgnoreFile[] {
  const path = join(folder, '.gitignore');
  return statOf(path)?.isFile()
    ? [{ folder, rules: ignore({ ignorecase: false, allowRelativePaths: true }).add(readBytes(path).toString()) }]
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

function standingOf(root: string): Standing {
  const top = gitTopOf(root);
  if (top === undefined) return { ignoreFiles: [] };
  // A folder that is named outright is read even if it is ignored.
  const ignoreFiles = foldersInRepository(root)
    .slice(1)
    .flatMap(ignoreFileIn)
    .filter((file) => !isIgnored([file], root, true));
  return { ignoreFiles, tracked: new TrackedFiles(top) };
}

/** For a path that is not there: whether git would leave it out of a commit, as a file or as a folder. */
export function isKeptOutOfGit(path: string): boolean {
  const top = gitTopOf(dirname(path));
  if (top === undefined || new TrackedFiles(top).has(path)) return false;
  const ignoreFiles = foldersInRepository(dirname(path)).flatMap(ignoreFileIn);
  return isIgnored(ignoreFiles, path, false) || isIgnored(ignoreFiles, path, true);
}

class Walker implements Walk {
  readonly files: string[] = [];
  readonly problems: SourceProblem[] = [];
  private readonly entered = new Set<string>();
  /** Entered last, so that a folder is known by its own name where it has one. */
  private readonly links: [string, Standing][] = [];

  constructor(private readonly task: Task) {}

  async walk(root: string): Promise<void> {
    await this.enter(root, realPathOf(root), standingOf(root));
    for (const [link, standing] of this.links) {
      const real = realPathOf(link);
      const leadsUp = !relativePosix(real, realPathOf(dirname(link))).startsWith('..');
      if (!leadsUp) await this.enter(link, real, standing);
    }
  }

  /** `real` is the folder's path without links. */
  private async enter(folder: string, real: string, inherited: Standing): Promise<void> {
    await this.task.pause();
    const entries = this.entriesOf(folder, real);
    const has = (name: string): boolean => entries.some((entry) => entry.name === name);
    const tracked = has('.git') ? new TrackedFiles(folder) : inherited.tracked;
    const ignoreFiles = [...(has('.gitignore') ? ignoreFileIn(folder) : []), ...inherited.ignoreFiles];
    for (const { name, path, isFile, isFolder, isLink } of entries) {
      if (isFolder && SKIPPED_FOLDERS.has(name)) continue;
      const standing = {
        ignoreFiles,
        tracked,
        isIgnored: inherited.isIgnored || isIgnored(ignoreFiles, path, isFolder),
      };
      if (standing.isIgnored && !tracked?.has(path)) continue;
      if (isFile) this.files.push(path);
      else if (isFolder && isLink) this.links.push([path, standing]);
      else if (isFolder) await this.enter(path, join(real, name), standing);
    }
  }

  private entriesOf(folder: string, real: string): Entry[] {
    try {
      if (this.entered.has(real)) return [];
      this.entered.add(real);
      return listFolder(folder);
    } catch (error) {
      this.problems.push({ location: startOfFile(folder), message: `This folder cannot be read: ${reasonOf(error)}.` });
      return [];
    }
  }
}

/** Leaves out what git ignores and does not track, and the folders that hold other people's files. */
export async function walkFolder(root: string, task: Task): Promise<Walk> {
  const walker = new Walker(task);
  await walker.walk(root);
  return walker;
}
