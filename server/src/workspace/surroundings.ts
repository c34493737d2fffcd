import { dirname } from 'node:path';
import { memoizeByName } from '../core/model/memoize';
import { isInside } from '../host/files';
import { isTooWide, repositoryOf } from '../host/scope';
import type { Project, ProjectCache } from './project';

const BY_FOLDER: ProjectCache<(folder: string) => string | undefined> = {
  lifetime: 'disk',
  create: ({ options }) =>
    memoizeByName(
      (folder) => repositoryOf(folder) ?? options.folders.find((top) => isInside(top, folder) && !isTooWide(top)),
    ),
};

/** Where an editor looks for what deploys a file: its repository, else its workspace folder. */
export function surroundingsOf(project: Project, file: string): string | undefined {
  return project.cached(BY_FOLDER)(dirname(file));
}
