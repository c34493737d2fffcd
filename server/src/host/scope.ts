/** Where a git repository starts, and how far to look for what deploys a file. */
import { homedir, tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { memoizeByName } from '../core/model/memoize';
import { foldersUpFrom, isInside, statOf } from './files';

export function isGitTop(folder: string): boolean {
  return statOf(join(folder, '.git')) !== undefined;
}

/** The nearest, from `path` itself upward. */
export function gitTopOf(path: string): string | undefined {
  return foldersUpFrom(path).find(isGitTop);
}

/** `folder` and those above it, nearest first, and no further than the top of a git repository. */
export function foldersInRepository(folder: string): string[] {
  const folders = foldersUpFrom(folder);
  const top = folders.findIndex(isGitTop);
  return top < 0 ? folders : folders.slice(0, top + 1);
}

/** What `find` gives in each of `foldersInRepository`, for many folders: those that they share are looked at once. */
export function upToGitTop<Found>(find: (folder: string) => Found | undefined): (folder: string) => readonly Found[] {
  const from = memoizeByName((folder): readonly Found[] => {
    const own = find(folder);
    const above = isGitTop(folder) || dirname(folder) === folder ? [] : from(dirname(folder));
    return own === undefined ? above : [own, ...above];
  });
  return from;
}

/** The home and temporary folders, and those above them, hold much else besides a checkout. */
export function isTooWide(folder: string): boolean {
  return isInside(folder, homedir()) || isInside(folder, tmpdir());
}

/** The top of the repository, where that is worth looking through. */
export function repositoryOf(path: string): string | undefined {
  const top = gitTopOf(path);
  return top !== undefined && !isTooWide(top) ? top : undefined;
}
