/** From a chart's folder or archive to its objects and its release record. */
import type { ChartParameters } from '../parameters';
import { CHART_FILE, VALUES_FILE, Chart, isCrdsName, mappingIn, nameInOwnChart } from './model/chart';
import { objectsOf, type ChartObject, type ChartObjects } from './model/objects';
import type { HelmOutput } from './model/output';
import { recordOf, type RecordPart } from './model/record';
import { mergeValues } from './model/values';
import { getItems, getString } from '../../core/model/access';
import { EMPTY_MAPPING } from '../../core/model/build';
import type { Path } from '../../core/model/path';
import { startOfFile, type Location } from '../../core/text/location';
import { YamlFile } from '../../core/yaml/file';
import { locationIn } from '../../core/yaml/place';
import { ProgramError } from '../../host/program';
import { Task } from '../../host/task';
import type { Project } from '../../workspace/project';
import { problemOf, requireTrust, type Rendering } from '../rendering';
import { renderedOnce } from '../renderings';
import { PLACEHOLDER_NAME } from './chart-settings';
import { listWithLocalDependencies, withRemoteDependencies } from './dependencies';
import { failureOf } from './failure';
import { readChartFiles } from './load';
import { chartFileOf, isPackaged } from './locate';
import { postRender } from './post-render';
import { runTemplate } from './program';
import { recipeFor, type Recipe } from './recipe';

export interface RenderedChart extends ChartObjects {
  /** Or its archive. */
  readonly folder: string;
  readonly chart: Chart;
  readonly recipe: Recipe;
  readonly helmVersion: number;
  readonly record: readonly RecordPart[];
  /** Whether a flag, a setting or a deployer names the release. */
  readonly isNameGiven: boolean;
  /** What the given template rendered, hooks included. */
  renderedText(fileName: string): string[];
  /** Renders a changed chart in the same way. Throws a `RenderError`. */
  tryOut(changed: Chart, task?: Task): Promise<RenderedChart>;
  /** The objects under another release name. Throws a `RenderError`. */
  underName(releaseName: string, task: Task): Promise<readonly ChartObject[]>;
}

/** The entry of `Chart.yaml` for the subchart that holds a file; else the chart's name. */
function declarationOf(path: string, chart: Chart, fileName: string): Location {
  if (isPackaged(path)) return startOfFile(path);
  const name = chart.subcharts.find(({ prefix }) => fileName.startsWith(prefix))?.name;
  const index = getItems(chart.metadata, 'dependencies').findIndex((entry) => getString(entry, 'name') === name);
  const place: Path = index < 0 ? ['name'] : ['dependencies', index, 'name'];
  return locationIn(chartFileOf(path), YamlFile.read(chart.file(CHART_FILE)?.data.toString() ?? ''), place);
}

async function renderOnce(recipe: Recipe, chart: Chart, task: Task): Promise<ChartObjects & { output: HelmOutput }> {
  const { path, helm, options, postRendering, skipCrds } = recipe;
  let output: HelmOutput;
  try {
    output = await runTemplate(helm, chart, options, task);
  } catch (error) {
    throw error instanceof ProgramError ? failureOf(error, chart, recipe.command) : error;
  }
  if (postRendering && output.documents.length > 0) output = await postRender(output, postRendering, helm.cwd, task);
  const found = await task.run(objectsOf(chart, output, chartFileOf(path), (name) => declarationOf(path, chart, name)));
  const objects = found.objects.filter(({ fileName }) => !skipCrds || !isCrdsName(nameInOwnChart(fileName)));
  return { ...found, objects, output };
}

async function render(recipe: Recipe, chart: Chart, task: Task): Promise<RenderedChart> {
  const { path, helm, options } = recipe;
  const { output, ...found } = await renderOnce(recipe, chart, task);
  const givenValues = options.values.map(mappingIn).reduce(mergeValues, EMPTY_MAPPING) ?? EMPTY_MAPPING;
  const helmVersion = helm.majorVersion;
  return {
    ...found,
    folder: path,
    chart,
    recipe,
    helmVersion,
    record: recipe.hasRelease
      ? recordOf({ ...options, chart, output, hooks: found.hooks, givenValues, helmVersion })
      : [],
    isNameGiven: options.releaseName !== PLACEHOLDER_NAME,
    renderedText: (fileName) =>
      output.documents.filter(({ source }) => chart.fileAtSource(source)?.name === fileName).map(({ text }) => text),
    tryOut: (changed, other = new Task()) => render(recipe, changed, other),
    underName: async (releaseName, other) =>
      (await renderOnce({ ...recipe, options: { ...options, releaseName } }, chart, other)).objects,
  };
}

/** Helm runs only where a file or setting has changed since the last call. Throws a `RenderError` or a `ConfigError`. */
export async function renderedChart(
  project: Project,
  path: string,
  given?: ChartParameters,
  task = new Task(),
): Promise<RenderedChart> {
  requireTrust(project);
  const recipe = await recipeFor(project, path, given, task);
  const listed = listWithLocalDependencies(path);
  const make = async (shared: Task): Promise<RenderedChart> => {
    const loaded = new Chart(await readChartFiles(listed, shared));
    const chart = recipe.defaults === undefined ? loaded : loaded.with(new Map([[VALUES_FILE, recipe.defaults]]));
    return render(recipe, await withRemoteDependencies(chart, recipe.helm, shared), shared);
  };
  const request = {
    key: JSON.stringify(recipe),
    stamp: listed.map(({ name, size, modified }) => `${name} ${size} ${modified}`).join('\n'),
    make,
    bytesOf: ({ chart, objects }: RenderedChart) =>
      [...chart.files.map(({ data }) => data.length), ...objects.map(({ value }) => value.bytes)].reduce(
        (a, b) => a + b,
        0,
      ),
  };
  return renderedOnce(project, request, task);
}

/** Those of `crds/` and hooks included, without what Helm adds when it installs them. A failure is among the problems. */
export function renderChart(project: Project, folder: string, options: ChartParameters = {}): Promise<Rendering> {
  return renderedChart(project, folder, options).catch((error: unknown) => ({
    objects: [],
    problems: [problemOf(error, chartFileOf(folder))],
  }));
}
