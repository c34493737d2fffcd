/** The workspace as Argo CD would see it, between two changes to the disk. */
import { generateApplications, type Generated } from '../../engine/argocd/generate/applications';
import { installationOf, type Installation } from '../../engine/argocd/installation';
import { isApplicationSet } from '../../engine/argocd/kinds';
import { attempt, type NotForecast } from '../../engine/argocd/source';
import type { Settings } from '../../engine/config/settings';
import { memoize } from '../../engine/model/memoize';
import type { Mapping } from '../../engine/model/value';
import type { Project } from '../project';
import { Repositories } from './repositories';
import { locate, type Located } from './sources';

export class View {
  readonly installation: Installation;

  /** An Application gives itself. */
  readonly applicationsOf = memoize((owner: Mapping): Generated => {
    return isApplicationSet(owner)
      ? generateApplications(owner, (url, pattern) => this.repositories.foldersMatching(this.file, url, pattern))
      : { applications: [owner], reasons: [] };
  });

  readonly locate = memoize((source: Mapping): Located | NotForecast =>
    attempt(() => locate(this.repositories, this.file, source)),
  );

  constructor(
    readonly repositories: Repositories,
    readonly file: string,
    readonly settings: Settings,
  ) {
    this.installation = installationOf(settings.config.argocd);
  }
}

const views = new WeakMap<
  Project,
  { readonly revision: number; readonly repositories: Repositories; readonly byFile: Map<string, View> }
>();

/** From the file that holds an Application. It is a new one whenever the disk or the settings have changed. Throws a `ConfigError`. */
export function viewFrom(project: Project, file: string): View {
  if (views.get(project)?.revision !== project.diskRevision)
    views.set(project, { revision: project.diskRevision, repositories: new Repositories(project), byFile: new Map() });
  const { repositories, byFile } = views.get(project)!;
  const { settings } = project.configs.configFor(file);
  if (byFile.get(file)?.settings !== settings) byFile.set(file, new View(repositories, file, settings));
  return byFile.get(file)!;
}
