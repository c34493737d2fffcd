/** How far to look for Applications. */
import { homedir, tmpdir } from 'node:os';
import { join } from 'node:path';
import { foldersInRepository, statOf } from '../../host/files';
import { isInside } from '../../workspace/path-settings';
import type { Project } from '../../workspace/project';

/** The home and temporary folders, and those above them, hold much else besides a checkout. */
export function isTooWide(folder: string): boolean {
  return isInside(folder, homedir()) || isInside(folder, tmpdir());
}

export function repositoryOf(folder: string): string | undefined {
  const top = foldersInRepository(folder).at(-1)!;
  return statOf(join(top, '.git')) && !isTooWide(top) ? top : undefined;
}

/** For an editor: the repository of a file in the workspace, else its workspace folder. */
export function surroundingsOf(project: Project, file: string): string | undefined {
  return repositoryOf(file) ?? project.options.folders.find((folder) => isInside(folder, file) && !isTooWide(folder));
}
