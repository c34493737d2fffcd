/** The workspace as Argo CD would see it, between two changes to the disk. */
import { generateApplications, type Generated } from './generate/applications';
import { installationOf, type Installation } from './installation';
import { isApplicationSet } from './kinds';
import { attempt, type NotForecast } from './source';
import type { Settings } from '../../settings/settings';
import { memoize } from '../../core/model/memoize';
import type { Mapping } from '../../core/model/value';
import type { Project, ProjectCache } from '../../workspace/project';
import { Repositories } from './repositories';
import { locate, type Located } from './locate';
import { ARGOCD_SETTING } from './settings';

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
    this.installation = installationOf(settings.get(ARGOCD_SETTING));
  }
}

const VIEWS: ProjectCache<{ readonly repositories: Repositories; readonly byFile: Map<string, View> }> = {
  lifetime: 'disk',
  create: (project) => ({ repositories: new Repositories(project), byFile: new Map() }),
};

/** From the file that holds an Application. It is a new one whenever the disk or the settings have changed. Throws a `ConfigError`. */
export function viewFrom(project: Project, file: string): View {
  const { repositories, byFile } = project.cached(VIEWS);
  const { settings } = project.configs.configFor(file);
  const known = byFile.get(file);
  const view = known?.settings === settings ? known : new View(repositories, file, settings);
  byFile.set(file, view);
  return view;
}
