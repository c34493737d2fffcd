/** Looks through a repository for the copies of some CRDs, and renders only the charts and kustomizations that hold one. */
import { identityOf, isCrd } from '../../core/model/identity';
import type { Report } from '../../rules/judge';
import { analysePaths } from '../analyse';
import { isManifestPath } from '../../host/files';
import { isKustomization } from '../../sources/kustomize/locate';
import { KustomizeTree } from '../../sources/kustomize/tree';
import { Project } from '../project';
import type { Task } from '../../host/task';
import { select } from '../select';
import { copies } from './feature';

function mentionsAny(project: Project, file: string, names: readonly string[]): boolean {
  try {
    const text = project.files.read(file);
    return text.includes('openAPIV3Schema') && names.some((name) => text.includes(name));
  } catch {
    // A check of the repository reports a file that cannot be read. Here it is just no copy.
    return false;
  }
}

/** The CRDs of these names as they are saved, unfolded, and apart from those written in `ownFile`. Throws as `analysePaths` does. */
export async function namesakesIn(
  project: Project,
  root: string,
  names: readonly string[],
  ownFile: string,
  task: Task,
): Promise<Report[]> {
  const saved = new Project(
    project.options,
    project.features.filter((feature) => feature !== copies),
  );
  const { files } = await select(saved, [root], task);
  const holders = new Set<string>();
  for (const file of files) {
    if (file !== ownFile && isManifestPath(file) && mentionsAny(saved, file, names)) holders.add(file);
    await task.pause();
  }
  const builders = files.filter(
    (file) =>
      isKustomization(file) &&
      new KustomizeTree(saved, file).inputs.some((input) => input.file === ownFile || holders.has(input.file)),
  );
  if (holders.size + builders.length === 0) return [];
  const { reports } = await analysePaths(saved, [...holders, ...builders], task);
  const isOwn = ({ object }: Report): boolean => object.source !== 'kustomize' && object.origin.extent.file === ownFile;
  return reports.filter(
    (report) => isCrd(report.object.value) && names.includes(identityOf(report.object.value).name) && !isOwn(report),
  );
}
