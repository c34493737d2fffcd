import { dirname } from 'node:path';
import type { Plugin } from '../../workspace/plugin';
import { deploymentByHelm } from './deployment';
import { chartOf } from './locate';
import { isLooseTemplate, saysTemplate } from './recognise';

/** The chart of each folder, for the length of one analysis. */
const charts = new Map<string, string | undefined>();

function knownChartOf(file: string): string | undefined {
  if (!charts.has(dirname(file))) charts.set(dirname(file), chartOf(file));
  return charts.get(dirname(file));
}

/** It names no `source`: even where charts are not rendered, their templates are no manifests. */
export const helmPlugin: Plugin = {
  async prepare() {
    charts.clear();
  },

  async analyseFiles(project, selection, task) {
    const inCharts = selection.files.filter((file) => knownChartOf(file) !== undefined);
    return inCharts.length === 0
      ? undefined
      : (await import('./analyse')).analyseCharts(
          project,
          { ...selection, files: inCharts },
          (file) => knownChartOf(file)!,
          task,
        );
  },

  async analyseOpenFile(project, file, task) {
    const chart = knownChartOf(file);
    if (chart !== undefined) return (await import('./open-file')).analyseOpenChartFile(project, chart, file, task);
    return (await isLooseTemplate(project, file))
      ? (await import('./loose')).analyseLooseTemplate(project, file, task)
      : undefined;
  },

  deployment(project, object) {
    const file =
      object.source === 'helm'
        ? (object.builtFrom ?? object.origin.extent.file)
        : object.source === 'manifest'
          ? object.origin.extent.file
          : undefined;
    const chart = file === undefined ? undefined : knownChartOf(file);
    return chart === undefined ? undefined : deploymentByHelm(project, object, chart);
  },

  async refine(project, analysis, task, openFile) {
    return openFile === undefined && analysis.findings.some(saysTemplate)
      ? (await import('./loose')).withLooseTemplates(project, analysis, task)
      : analysis;
  },
};
