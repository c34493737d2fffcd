import { dirname } from 'node:path';
import type { Feature } from '../../workspace/feature';
import type { Project, ProjectCache } from '../../workspace/project';
import * as codes from './codes';
import { deploymentByHelm } from './deployment';
import { CHART_FIXES } from './fixes';
import { helmHooks } from './editor/hooks';
import { chartFileOf, chartOf, isChartTemplate, isInstalledFrom, isPackaged } from './locate';
import { isLooseTemplate, saysTemplate } from './recognise';
import { HELM_SETTING, RELEASE_FLAG, VALUES_FLAG } from './settings';

const CHARTS_BY_FOLDER: ProjectCache<Map<string, string | undefined>> = {
  lifetime: 'analysis',
  create: () => new Map(),
};

function knownChartOf(project: Project, file: string): string | undefined {
  const charts = project.cached(CHARTS_BY_FOLDER);
  if (!charts.has(dirname(file))) charts.set(dirname(file), chartOf(file));
  return charts.get(dirname(file));
}

export const helm: Feature = {
  title: 'Helm',
  settings: [HELM_SETTING],
  flags: [VALUES_FLAG, RELEASE_FLAG],
  codes: Object.values(codes),
  source: {
    kind: 'helm',

    async find(project, { roots, files }) {
      const charts = new Map<string, string>();
      for (const file of files) {
        const chart = knownChartOf(project, file);
        if (chart !== undefined) charts.set(file, chart);
      }
      return charts.size === 0 ? undefined : (await import('./find')).findCharts(project, roots, charts);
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

    deploymentOf(project, object) {
      if (object.source !== 'helm' && object.source !== 'manifest') return undefined;
      const file = object.builtFrom ?? object.origin.extent.file;
      const chart = isPackaged(file) ? file : knownChartOf(project, file);
      return chart === undefined ? undefined : deploymentByHelm(project, object, chart);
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
    return openFile === undefined && analysis.findings.some(saysTemplate)
      ? (await import('./loose')).withLooseTemplates(project, analysis, task)
      : analysis;
  },
  fixes: CHART_FIXES,
  editor: [helmHooks],
};
