/** What the `.gitignore` files above a path say of it together. Lists of them are nearest first. */
import { dirname, join } from 'node:path';
import ignore, { type Ignore } from 'ignore';
import { readBytes } from './disk';
import { relativePosix, statOf } from './files';
import { foldersInRepository, gitTopOf } from './scope';
import { TrackedFiles } from './tracked';

export interface IgnoreFile {
  readonly folder: string;
  readonly rules: Ignore;
}

const noRules = (): Ignore => ignore({ ignorecase: false, allowRelativePaths: true });

export function ignoreFileIn(folder: string): IgnoreFile[] {
  const path = join(folder, '.gitignore');
  return statOf(path)?.isFile() ? [{ folder, rules: noRules().add(readBytes(path).toString()) }] : [];
}

/** The nearest with an opinion decides. */
export function isIgnored(ignoreFiles: readonly IgnoreFile[], path: string, isFolder: boolean): boolean {
  for (const { folder, rules } of ignoreFiles) {
    const { ignored, unignored } = rules.test(relativePosix(folder, path) + (isFolder ? '/' : ''));
    if (ignored || unignored) return ignored;
  }
  return false;
}

/** For what is in `inner`. The library takes all in an ignored folder as ignored, also where a nearer file overrules that. */
export function within(ignoreFiles: readonly IgnoreFile[], inner: string): IgnoreFile[] {
  return ignoreFiles.map((file) => {
    if (!isIgnored([file], inner, true)) return file;
    // No other folder of its depth is asked about, so its name needs no escaping.
    const exception = `!/${relativePosix(file.folder, inner).replace(/[^/]+/g, '*')}/`;
    return { ...file, rules: noRules().add(file.rules).add(exception) };
  });
}

/** For a path that is not there: whether git would leave it out of a commit, as a file or as a folder. */
export function isKeptOutOfGit(path: string): boolean {
  const top = gitTopOf(dirname(path));
  if (top === undefined || new TrackedFiles(top).has(path)) return false;
  let ignoreFiles: IgnoreFile[] = [];
  for (const folder of foldersInRepository(dirname(path)).toReversed()) {
    if (isIgnored(ignoreFiles, folder, true)) return true;
    ignoreFiles = [...ignoreFileIn(folder), ...within(ignoreFiles, folder)];
  }
  return isIgnored(ignoreFiles, path, false) || isIgnored(ignoreFiles, path, true);
}
