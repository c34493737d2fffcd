/** Looks through a repository for the copies of some CRDs, and renders only the charts and kustomizations that hold one. */
import { groupBy } from '../../core/model/group-by';
import { detach } from '../../core/text/detach';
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

/** Once this many searches have each needed an analysis, one of everything costs less than those still to come. */
const SINGLE_ANALYSES = 2;
const NAME = /name["']?\s*:\s*["']?([a-z0-9-]+\.[a-z0-9.-]+)/g;

interface Survey {
  /** For each name, the files with a schema that mention it. */
  readonly holders: ReadonlyMap<string, readonly string[]>;
  /** For each file, the kustomizations that read it. */
  readonly builders: ReadonlyMap<string, readonly string[]>;
}

function namesIn(project: Project, file: string): string[] {
  try {
    const text = project.files.read(file);
    return text.includes('openAPIV3Schema')
      ? [...new Set([...text.matchAll(NAME)].map(([, name = '']) => detach(name)))]
      : [];
  } catch {
    // A check of the repository reports a file that cannot be read. Here it is just no copy.
    return [];
  }
}

function indexOf(pairs: readonly (readonly [string, string])[]): Map<string, string[]> {
  return new Map([...groupBy(pairs, ([key]) => key)].map(([key, some]) => [key, some.map(([, file]) => file)]));
}

/** Among the files as they are saved. It reads them once, however often it is asked. */
export class CopySearch {
  private readonly saved: Project;
  private survey?: Survey;
  private analyses = 0;
  private everything?: ReadonlyMap<string, readonly Report[]>;

  constructor(
    project: Project,
    private readonly root: string,
  ) {
    this.saved = new Project(
      project.options,
      project.features.filter((feature) => feature !== copies),
      project,
    );
  }

  /** The CRDs of these names, unfolded, and apart from those written in `ownFile`. Throws as `analysePaths` does. */
  async namesakes(names: readonly string[], ownFile: string, task: Task): Promise<Report[]> {
    const { holders, builders } = (this.survey ??= await this.takeSurvey(task));
    const withBuilders = (files: readonly string[], own: readonly string[] = []): string[] => [
      ...new Set([...files, ...[...own, ...files].flatMap((file) => builders.get(file) ?? [])]),
    ];
    const paths = withBuilders(
      names.flatMap((name) => holders.get(name) ?? []).filter((file) => file !== ownFile),
      [ownFile],
    );
    if (paths.length === 0) return [];
    if (this.analyses++ >= SINGLE_ANALYSES)
      this.everything ??= await this.crdsIn(withBuilders([...holders.values()].flat()), task);
    const byName = this.everything ?? (await this.crdsIn(paths, task));
    return names
      .flatMap((name) => byName.get(name) ?? [])
      .filter(({ object }) => object.source === 'kustomize' || object.origin.extent.file !== ownFile);
  }

  private async crdsIn(paths: readonly string[], task: Task): Promise<Map<string, Report[]>> {
    const { reports } = await analysePaths(this.saved, paths, task);
    return groupBy(
      reports.filter(({ object }) => isCrd(object.value)),
      ({ object }) => identityOf(object.value).name,
    );
  }

  private async takeSurvey(task: Task): Promise<Survey> {
    const holders: (readonly [string, string])[] = [];
    const builders: (readonly [string, string])[] = [];
    for (const file of (await select(this.saved, [this.root], task)).files) {
      if (isKustomization(file))
        for (const input of new KustomizeTree(this.saved, file).inputs) builders.push([input.file, file]);
      else if (isManifestPath(file)) for (const name of namesIn(this.saved, file)) holders.push([name, file]);
      await task.pause();
    }
    return { holders: indexOf(holders), builders: indexOf(builders) };
  }
}
