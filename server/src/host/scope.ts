/** How far to look for what deploys a file. */
import { homedir, tmpdir } from 'node:os';
import { join } from 'node:path';
import { foldersInRepository, isInside, statOf } from './files';

/** The home and temporary folders, and those above them, hold much else besides a checkout. */
export function isTooWide(folder: string): boolean {
  return isInside(folder, homedir()) || isInside(folder, tmpdir());
}

export function repositoryOf(folder: string): string | undefined {
  const top = foldersInRepository(folder).at(-1) ?? folder;
  return statOf(join(top, '.git')) && !isTooWide(top) ? top : undefined;
}

/** For an editor: the repository of a file in the workspace, else its workspace folder. */
export function surroundingsOf(folders: readonly string[], file: string): string | undefined {
  return repositoryOf(file) ?? folders.find((folder) => isInside(folder, file) && !isTooWide(folder));
}
