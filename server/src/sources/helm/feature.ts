import type { SourceObject } from '../../core/model/source';
import type { Deployment } from '../../workspace/delivery';
import type { Feature } from '../../workspace/feature';
import type { Project } from '../../workspace/project';
import * as codes from './codes';
import { deploymentByHelm, isRendered } from './deployment';
import { CHART_FIXES } from './fixes';
import { helmHooks } from './editor/hooks';
import { knownChartOf } from './known-charts';
import { chartFileOf, chartOf, isChartTemplate, isInstalledFrom, isPackaged } from './locate';
import { isOwnFile } from './own-files';
import { isLooseTemplate, saysTemplate } from './recognise';
import { reviewCharts } from './review';
import { HELM_SETTING, RELEASE_FLAG, VALUES_FLAG } from './settings';

function deploymentOf(project: Project, object: SourceObject): Deployment | undefined {
  if (object.source !== 'helm' && object.source !== 'manifest') return undefined;
  const file = object.builtFrom ?? object.origin.extent.file;
  const chart = isPackaged(file) ? file : knownChartOf(project, file);
  if (chart === undefined || (object.source === 'manifest' && !isOwnFile(project, chart, file))) return undefined;
  return deploymentByHelm(project, object, chart);
}

export const helm: Feature = {
  title: 'Helm',
  settings: [HELM_SETTING],
  flags: [VALUES_FLAG, RELEASE_FLAG],
  codes: Object.values(codes),
  source: {
    kind: 'helm',

    async find(project, selection) {
      const charts = new Map<string, string>();
      for (const file of selection.files) {
        const chart = knownChartOf(project, file);
        if (chart !== undefined) charts.set(file, chart);
      }
      if (charts.size === 0 && !selection.files.some(isPackaged)) return undefined;
      return (await import('./find')).findCharts(project, selection, charts);
    },

    async render(project, inputs, task) {
      const { remote, chart } = inputs.parameters ?? {};
      if (remote) return (await import('./remote')).renderRemote(project, inputs.path, remote, chart, task);
      return (await import('./analyse')).renderDelivery(project, inputs, task);
    },

    reachOf: async (_, { path, parameters }) => ({
      paths: parameters?.remote ? [] : [path],
      covers: (file, kind) => kind === 'helm' || isInstalledFrom(path, file),
    }),

    deploymentOf,

    async judge(project, object, options) {
      const isTest = isRendered(object) && object.parameters?.isTest;
      return project.judge(object, isTest ? { ...options, deployment: deploymentOf(project, object) } : options);
    },

    needsRendering(project, file) {
      const chart = chartOf(file);
      if (chart === undefined) return false;
      // A CRD in a template is measured as it is written.
      const holdsCrd = (): boolean => project.files.buffer(file).toString().includes('kind: CustomResourceDefinition');
      return file === chartFileOf(chart) || (isChartTemplate(file, chart) && !holdsCrd());
    },

    async analyseOpenFile(project, file, task) {
      const chart = knownChartOf(project, file);
      if (chart !== undefined) return (await import('./open-file')).analyseOpenChartFile(project, chart, file, task);
      return (await isLooseTemplate(project, file))
        ? (await import('./loose')).analyseLooseTemplate(project, file, task)
        : undefined;
    },
  },

  async review(project, analysis, task, openFile) {
    const hasLoose = openFile === undefined && analysis.findings.some(saysTemplate);
    return reviewCharts(
      hasLoose ? await (await import('./loose')).withLooseTemplates(project, analysis, task) : analysis,
    );
  },
  fixes: CHART_FIXES,
  editor: [helmHooks],
};
