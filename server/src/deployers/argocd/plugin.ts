import { definesApplications, isArgocdConfig } from './kinds';
import type { Plugin } from '../../workspace/plugin';
import { finderOf } from './finder';

export const argocdPlugin: Plugin = {
  prepare: (project, selection, task) =>
    selection.openFile === undefined
      ? finderOf(project).scanFor(selection, task)
      : finderOf(project).followEditor(selection.openFile, task),
  deployment: (project, object) => finderOf(project).deployments?.of(object),
  affects: (project, changed, other) => [changed, other].some((file) => finderOf(project).deployments?.has(file)),
  async refine(project, analysis, task, openFile) {
    if (!analysis.reports.some(({ object: { value } }) => definesApplications(value) || isArgocdConfig(value)))
      return analysis;
    return (await import('./refine')).refine(project, analysis, task, openFile);
  },
};
