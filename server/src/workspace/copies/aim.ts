/** A fit of a CRD must leave room for what its copies add to it. */
import { dirname } from 'node:path';
import type { ApplyMode } from '../../core/measure/limits';
import { annotationBytesOf } from '../../core/measure/payload';
import { get } from '../../core/model/access';
import { identityOf, isCrd } from '../../core/model/identity';
import type { SourceObject } from '../../core/model/source';
import type { Mapping } from '../../core/model/value';
import type { Report } from '../../rules/judge';
import { isInside, relativePosix } from '../../host/files';
import { gitTopOf } from '../../host/scope';
import type { Project, ProjectCache } from '../project';
import { Task } from '../../host/task';
import { schemasIn, structureOf } from './group';
import { CopySearch } from './search';

/** Outside a repository, a working folder further above the file than this is not taken for its project. */
const MAX_DEPTH = 4;

export interface CopyAim {
  readonly copyExcess: number;
  /** Its own modes, and its copies'. */
  readonly apply: ApplyMode[];
}

export function projectFolderOf(project: Project, file: string): string | undefined {
  const top = gitTopOf(dirname(file));
  if (top !== undefined) return top;
  const config = project.configs.configFor(file).file;
  const candidates = [...project.options.folders, ...(config === undefined ? [] : [dirname(config)])];
  return candidates.find(
    (folder) =>
      isInside(folder, file) &&
      dirname(folder) !== folder &&
      relativePosix(folder, file).split('/').length <= MAX_DEPTH + 1,
  );
}

const SEARCHES: ProjectCache<Map<string, CopySearch>> = { lifetime: 'analysis', create: () => new Map() };

function searchIn(project: Project, root: string): CopySearch {
  const search = project.cached(SEARCHES).get(root) ?? new CopySearch(project, root);
  project.cached(SEARCHES).set(root, search);
  return search;
}

export async function aimForCopies(project: Project, object: SourceObject): Promise<CopyAim> {
  const { value, origin } = object;
  const { apply } = project.policyFor(object);
  const root = isCrd(value) ? projectFolderOf(project, origin.extent.file) : undefined;
  const namesakes =
    root === undefined
      ? []
      : await searchIn(project, root).namesakes([identityOf(value).name], origin.extent.file, new Task());
  const isBuiltFromIt = (copy: Report): boolean => copy.object.origin.extent.file === origin.extent.file;
  const copies = namesakes.filter(
    (copy) => isBuiltFromIt(copy) || structureOf(copy.object.value) === structureOf(value),
  );
  const modes = [...new Set([...apply, ...copies.flatMap(({ policy }) => policy.apply)])];

  // A copy that is yet to be made again from the fitted file has other descriptions, so only the rest of it counts.
  const besideSchemas = (crd: Mapping): number => crd.bytes - schemasIn(crd).bytes;
  const excessOf = (copy: Report): number => {
    const { value: built } = copy.object;
    return structureOf(built) === structureOf(value)
      ? besideSchemas(built) - besideSchemas(value)
      : built.bytes - value.bytes;
  };
  if (!modes.includes('client-side')) return { copyExcess: Math.max(0, ...copies.map(excessOf)), apply: modes };
  // An added annotation counts twice towards that limit: as itself, and inside the last-applied one.
  const annotations = (crd: Mapping): number => annotationBytesOf(get(crd, 'metadata', 'annotations'));
  const applied = copies.filter(({ policy }) => policy.apply.includes('client-side'));
  return {
    copyExcess: Math.max(
      0,
      ...applied.map((copy) => excessOf(copy) + annotations(copy.object.value) - annotations(value)),
    ),
    apply: modes,
  };
}
