/** Every object under the workspace's folders. */
import type { Location } from '../../core/text/location';
import { isInside, statOf } from '../../host/files';
import type { Task } from '../../host/task';
import type { ObjectSizes, ReleaseSizes } from '../../protocol';
import { mergeAnalyses, NOTHING, type Analysis } from '../../rules/analysis';
import type { Report } from '../../rules/judge';
import { ConfigError } from '../../settings/read';
import { analysePaths, invalidConfig } from '../analyse';
import type { Project, ProjectCache } from '../project';
import { objectSizes } from './sizes';

export interface Scan {
  /** `index` counts within the object's file. */
  readonly objects: readonly (ObjectSizes & { readonly index: number })[];
  readonly releases: readonly ReleaseSizes[];
  readonly problems: readonly { readonly location: Location; readonly message: string }[];
}

const LAST_SCAN: ProjectCache<{ reports: readonly Report[] }> = {
  lifetime: 'project',
  create: () => ({ reports: [] }),
};

/** They may differ from those of the open file: a chart's, a kustomization's. */
export function scannedReportsIn(project: Project, file: string): Report[] {
  return project.cached(LAST_SCAN).reports.filter(({ object }) => object.origin.extent.file === file);
}

async function analyseFolder(project: Project, folder: string, task: Task): Promise<Analysis> {
  try {
    return statOf(folder) ? await analysePaths(project, [folder], task) : NOTHING;
  } catch (error) {
    if (error instanceof ConfigError) return { ...NOTHING, findings: [invalidConfig(error, error.location.file)] };
    throw error;
  }
}

export async function scan(project: Project, _request: void, task: Task): Promise<Scan> {
  const { folders } = project.options;
  const analyses: Analysis[] = [];
  for (const folder of folders.filter((inner) => !folders.some((outer) => outer !== inner && isInside(outer, inner))))
    analyses.push(await analyseFolder(project, folder, task));
  const { reports, releases, findings } = mergeAnalyses(analyses);
  project.cached(LAST_SCAN).reports = reports;
  const counts = new Map<string, number>();
  const objects = reports.map(objectSizes).map((sizes) => {
    const index = counts.get(sizes.file) ?? 0;
    counts.set(sizes.file, index + 1);
    return { ...sizes, index };
  });
  const problems = findings
    .filter(({ unmeasured }) => unmeasured)
    .map(({ location, message }) => ({ location, message }));
  return { objects, releases, problems };
}
