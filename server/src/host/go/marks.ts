import { compactifyPaths } from '../../engine/go/placements';
import { getItems, getString } from '../../engine/model/access';
import type { Path } from '../../engine/model/path';
import type { Mapping } from '../../engine/model/value';
import { InputError } from '../errors';
import type { Project } from '../project';
import { sessionOf } from './session';

/**
 * The schemas of a generated CRD whose Go fields have the compactify marker. None where its Go types are not around
 * `file`. Throws an `InputError` where those do not parse, since a marker could then be missed.
 */
export function compactifyMarks(project: Project, file: string, generated: Mapping): Path[] {
  const crd = sessionOf(project).sourceOf(file, generated);
  if (!crd) return [];
  const broken = crd.versions.flatMap(({ type }) => type.package.files).find(({ problem }) => problem);
  if (broken)
    throw new InputError(`The compactify markers for ${file} cannot be read, since ${broken.path} does not parse.`);
  const names = getItems(generated, 'spec', 'versions').map((version) => getString(version, 'name'));
  return compactifyPaths(crd).flatMap((path) => {
    const index = names.indexOf(crd.versions[path[2] as number]!.version);
    return index < 0 ? [] : [path.with(2, index)];
  });
}
