/** Charts, for the command line and the workspace view. */
import { basename } from 'node:path';
import { CHART_FILE, isCrdsName, mappingIn, nameInOwnChart } from './model/chart';
import { releaseFinding, type ChartRelease } from './model/release';
import { getString } from '../../core/model/access';
import { isCrd } from '../../core/model/identity';
import { silencedCodes } from '../../core/model/source';
import { NOTHING, mergeAnalyses, type Analysis } from '../../rules/analysis';
import type { Finding } from '../../rules/finding';
import { startOfFile, type Location } from '../../core/text/location';
import { locationIn } from '../../core/yaml/place';
import { isManifestPath, relativePosix } from '../../host/files';
import { judgeTogether } from '../manifests/analyse';
import { isInside, pathSettingsFor } from '../../workspace/path-settings';
import type { Claim, Selection } from '../../workspace/plugin';
import type { Project } from '../../workspace/project';
import { mapWithProgress, notRendered, problemOf } from '../rendering';
import type { Task } from '../../host/task';
import { chartFileOf, chartsAmong, isChartTemplate } from './locate';
import { maskedObjects, readMasked } from './masked';
import { fitSavingOf, releaseOf, remediesOf } from './release';
import { renderedChart, type RenderedChart } from './render';

/** A rendered chart, or the finding that says why there is none. */
export type Attempt =
  | { readonly rendered: RenderedChart; readonly failure?: never }
  | { readonly rendered?: never; readonly failure?: Finding };

/** A library chart is never installed, so it gives neither. */
export async function attempt(project: Project, folder: string): Promise<Attempt> {
  if (getString(mappingIn(project.files.readIfPresent(chartFileOf(folder))), 'type') === 'library') return {};
  return renderedChart(project, folder).then(
    (rendered) => ({ rendered }),
    (error: unknown) => ({ failure: notRendered(problemOf(error, chartFileOf(folder))) }),
  );
}

export function headlineOf(project: Project, folder: string): Location {
  return locationIn(chartFileOf(folder), project.files.yaml(chartFileOf(folder)), ['name']);
}

async function releaseFindings(project: Project, rendered: RenderedChart, release: ChartRelease): Promise<Finding[]> {
  const chartFile = chartFileOf(rendered.folder);
  const silenced = [
    ...pathSettingsFor(project, chartFile).silence,
    ...(project.files.read(chartFile).match(/#.*/g) ?? []).flatMap(silencedCodes),
  ];
  if (release.level === 'ok' || silenced.includes(release.level === 'error' ? 'release-too-large' : 'near-limit'))
    return [];
  const savings = [
    ...(await remediesOf(rendered)),
    ...[await fitSavingOf(rendered, release)].filter((saving) => saving !== undefined),
  ];
  return [
    releaseFinding(release, savings, headlineOf(project, rendered.folder), (name) =>
      startOfFile(rendered.chart.file(name)?.path ?? chartFile),
    ),
  ];
}

export async function analyseWholeChart(project: Project, rendered: RenderedChart, task: Task): Promise<Analysis> {
  const release = await releaseOf(project, rendered);
  const objects = rendered.objects.filter(({ origin }) => !project.configs.ignores(origin.extent.file));
  const findings = [...(await releaseFindings(project, rendered, release)), ...rendered.problems.map(notRendered)];
  return { reports: await judgeTogether(project, objects, task), findings, releases: [release] };
}

/** Without Helm, CRDs can still be measured as they are written. */
async function analyseAsWritten(
  project: Project,
  folder: string,
  files: readonly string[],
  task: Task,
): Promise<Analysis> {
  const analyses: Analysis[] = [];
  for (const file of files) {
    if (
      !isChartTemplate(file, folder) ||
      !isManifestPath(file) ||
      !project.files.read(file).includes('CustomResourceDefinition')
    )
      continue;
    const crds = maskedObjects(file, await readMasked(project, file, task)).filter(({ value }) => isCrd(value));
    analyses.push({ ...NOTHING, reports: await judgeTogether(project, crds, task) });
  }
  return mergeAnalyses(analyses);
}

async function analyseTemplates(
  project: Project,
  rendered: RenderedChart,
  files: readonly string[],
  task: Task,
): Promise<Analysis> {
  const objects = rendered.objects.filter(({ origin }) => files.includes(origin.extent.file));
  const switchedOff = files.filter((file) => !objects.some(({ origin }) => origin.extent.file === file));
  const findings = rendered.problems.filter(({ location }) => files.includes(location.file)).map(notRendered);
  return mergeAnalyses([
    { ...NOTHING, reports: await judgeTogether(project, objects, task), findings },
    await analyseAsWritten(project, rendered.folder, switchedOff, task),
  ]);
}

/** `files` are the selected ones of this chart. Its `Chart.yaml` or a values file among them stands for all of it. */
async function analyseChart(project: Project, folder: string, { files, roots }: Selection, task: Task): Promise<Claim> {
  const isWhole = files.some((file) => /^(Chart|values.*)\.yaml$/.test(relativePosix(folder, file)));
  const isManifest = (file: string): boolean => {
    if (isChartTemplate(file, folder))
      return !project.usesSource('helm') && isManifestPath(file) && !project.files.read(file).includes('{{');
    return (
      isCrdsName(nameInOwnChart(relativePosix(folder, file))) ||
      (!isWhole && basename(file) !== CHART_FILE) ||
      (roots.includes(file) && !project.usesSource('helm'))
    );
  };
  const claimed = new Set(files.filter((file) => !isManifest(file)));
  if (!project.usesSource('helm') || claimed.size === 0) return { analysis: NOTHING, claimed };
  const { rendered, failure } = await attempt(project, folder);
  if (rendered && isWhole)
    return { analysis: await analyseWholeChart(project, rendered, task), claimed: new Set(files) };
  if (rendered) return { analysis: await analyseTemplates(project, rendered, [...claimed], task), claimed };
  return {
    analysis: failure ? { ...(await analyseAsWritten(project, folder, files, task)), findings: [failure] } : NOTHING,
    claimed,
  };
}

/** A subchart that is selected without its parent is rendered on its own. */
export async function analyseCharts(
  project: Project,
  { files, roots }: Selection,
  chartOf: (file: string) => string,
  task: Task,
): Promise<Claim> {
  const selected = chartsAmong(files);
  const byChart = new Map<string, string[]>();
  for (const file of files) {
    const installed = chartOf(file);
    const folder = selected.includes(installed)
      ? installed
      : (selected.findLast((chart) => isInside(installed, chart) && isInside(chart, file)) ?? installed);
    if (!byChart.has(folder)) byChart.set(folder, []);
    byChart.get(folder)!.push(file);
  }
  const claims = await mapWithProgress([...byChart.keys()], task, (folder) =>
    analyseChart(project, folder, { files: byChart.get(folder)!, roots }, task),
  );
  return {
    analysis: mergeAnalyses(claims.map(({ analysis }) => analysis)),
    claimed: new Set(claims.flatMap(({ claimed }) => [...claimed])),
  };
}
