import { dirname } from 'node:path';
import { isInside } from '../host/files';
import { isTooWide, repositoryOf } from '../host/scope';
import type { Project, ProjectCache } from './project';

const BY_FOLDER: ProjectCache<Map<string, string | undefined>> = { lifetime: 'disk', create: () => new Map() };

/** Where an editor looks for what deploys a file: its repository, else its workspace folder. */
export function surroundingsOf(project: Project, file: string): string | undefined {
  const known = project.cached(BY_FOLDER);
  const folder = dirname(file);
  if (!known.has(folder))
    known.set(
      folder,
      repositoryOf(folder) ?? project.options.folders.find((top) => isInside(top, file) && !isTooWide(top)),
    );
  return known.get(folder);
}
