/** How a chart is installed, by the flags and `.kubefit.yaml`. */
import { dirname, resolve } from 'node:path';
import { DEFAULT_TIMEOUT_SECONDS } from '../../core/settings/programs';
import type { Project } from '../../workspace/project';
import { chartFileOf } from './locate';
import { HELM_SETTING, RELEASE_FLAG, VALUES_FLAG } from './settings';

export interface ChartSettings {
  readonly releaseName: string;
  readonly namespace: string;
  /** Absolute. */
  readonly valuesFiles: readonly string[];
  readonly kubeVersion?: string;
  readonly apiVersions: readonly string[];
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
    releaseName: project.flag(RELEASE_FLAG) ?? own.release ?? 'release-name',
    namespace: options.namespace ?? project.pathSettingsFor(chartFile).namespace ?? 'default',
    valuesFiles: [
      ...(own.values ?? []).map((path) => resolve(dirname(file), path)),
      ...(project.flag(VALUES_FLAG) ?? []),
    ],
    kubeVersion: own.kubeVersion,
    apiVersions: own.apiVersions ?? [],
    timeoutSeconds: own.timeoutSeconds ?? DEFAULT_TIMEOUT_SECONDS,
  };
}
