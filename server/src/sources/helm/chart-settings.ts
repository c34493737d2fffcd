/** How a chart is installed, by the flags and `.kubefit.yaml`. */
import { dirname, resolve } from 'node:path';
import { DEFAULT_TIMEOUT_SECONDS } from '../../core/settings/programs';
import type { Project } from '../../workspace/project';
import type { ChartParameters } from '../parameters';
import { chartFileOf } from './locate';
import { HELM_SETTING, RELEASE_FLAG, VALUES_FLAG } from './settings';

/** As for `helm template`. */
export const PLACEHOLDER_NAME = 'release-name';

export interface ChartSettings {
  readonly parameters: ChartParameters;
  readonly namespace: string;
  readonly timeoutSeconds: number;
}

/** Throws a `ConfigError`. */
export function chartSettings(project: Project, folder: string): ChartSettings {
  const { configs, options } = project;
  const chartFile = chartFileOf(folder);
  const { file = chartFile, settings } = configs.configFor(chartFile);
  const helm = settings.get(HELM_SETTING) ?? {};
  const own = (helm.charts ?? [])
    .filter(({ path }) => resolve(dirname(file), path) === folder)
    .reduce((merged, entry) => ({ ...merged, ...entry }), helm);
  return {
    parameters: {
      releaseName: project.flag(RELEASE_FLAG) ?? own.release,
      valuesFiles: [
        ...(own.values ?? []).map((path) => resolve(dirname(file), path)),
        ...(project.flag(VALUES_FLAG) ?? []),
      ],
      kubeVersion: own.kubeVersion,
      apiVersions: own.apiVersions,
    },
    namespace: options.namespace ?? project.pathSettingsFor(chartFile).namespace ?? 'default',
    timeoutSeconds: own.timeoutSeconds ?? DEFAULT_TIMEOUT_SECONDS,
  };
}
