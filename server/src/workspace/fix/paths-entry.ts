import { dirname } from 'node:path';
import { relativePosix } from '../../host/files';
import { configPathFor } from '../../settings/edit';
import type { Project } from '../project';

/** The `match` of an entry of `paths` for just this file. */
export function globFor(project: Project, file: string): string {
  return relativePosix(dirname(configPathFor(project, file)), file).replace(/[*?[\]{}()!+@]/g, '\\$&');
}
