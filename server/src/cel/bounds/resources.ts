/** The custom resources in a repository, which new bounds must be tried on. */
import { getString } from '../../core/model/access';
import type { Mapping } from '../../core/model/value';
import { isManifestPath } from '../../host/files';
import type { Task } from '../../host/task';
import { readManifest } from '../../sources/manifests/read';
import { projectFolderOf } from '../../workspace/copies/aim';
import type { Site } from '../../workspace/fix/project-fix';
import { shortPath } from '../../workspace/path-settings';
import { select } from '../../workspace/select';
import type { Resource } from './plan';

/** Those that the analysis has rendered, and those written anywhere in the project. */
export async function resourcesOf(
  crds: readonly Mapping[],
  { project, file, analysis }: Site,
  task: Task,
): Promise<Resource[]> {
  const groups = crds.map((crd) => `${getString(crd, 'spec', 'group')}/`);
  const mayHoldOne = (path: string): boolean => {
    try {
      const text = project.files.read(path);
      return groups.some((group) => text.includes(group));
    } catch {
      // A check of the repository reports a file that cannot be read.
      return false;
    }
  };
  const objects = analysis.reports.map(({ object }) => object);
  const root = projectFolderOf(project, file);
  for (const path of root === undefined ? [] : (await select(project, [root], task)).files) {
    if (isManifestPath(path) && mayHoldOne(path))
      objects.push(...(await readManifest(project, path, false, task)).objects);
    await task.pause();
  }
  return objects.map(({ value, origin: { extent } }) => ({
    value,
    place: `${shortPath(project, extent.file)}:${extent.range.start.line + 1}`,
  }));
}
