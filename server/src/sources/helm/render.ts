/** From a chart's folder or archive to its objects and its release record. */
import type { ChartParameters } from '../parameters';
import { CHART_FILE, VALUES_FILE, Chart, isCrdsName, isTemplateName, mappingIn, nameInOwnChart } from './model/chart';
import { objectsOf, type ChartObject, type ChartObjects } from './model/objects';
import type { HelmOutput } from './model/output';
import { recordOf, type RecordPart } from './model/record';
import { addedByUpgrade, readsCluster, tellsUpgrades } from './model/upgrade';
import { mergeValues } from './model/values';
import { getItems, getString } from '../../core/model/access';
import { EMPTY_MAPPING } from '../../core/model/build';
import type { Path } from '../../core/model/path';
import type { SourceProblem } from '../../core/model/source';
import { startOfFile, type Location } from '../../core/text/location';
import { YamlFile } from '../../core/yaml/file';
import { locationIn } from '../../core/yaml/place';
import { ProgramError } from '../../host/program';
import { Task } from '../../host/task';
import type { Project } from '../../workspace/project';
import { RenderError, problemOf, requireTrust } from '../rendering';
import { renderedOnce } from '../renderings';
import { PLACEHOLDER_NAME } from './chart-settings';
import { lackOf, listWithLocalDependencies, withDependencies, type Completed } from './dependencies';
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
  /** Where the chart can tell an upgrade from an install. */
  readonly upgradeRecord?: readonly RecordPart[];
  /** False where it lacks a dependency that is switched on. */
  readonly isWhole: boolean;
  /** Whether a flag, a setting or a deployer names the release. */
  readonly isNameGiven: boolean;
  /** What the given template rendered, hooks included. */
  renderedText(fileName: string): string[];
  /** Renders a changed chart in the same way. Throws a `RenderError`. */
  tryOut(changed: Chart, task?: Task): Promise<RenderedChart>;
  /** The objects under another release name. Throws a `RenderError`. */
  underName(releaseName: string, task: Task): Promise<readonly ChartObject[]>;
}

/** One run of Helm. */
interface Pass extends ChartObjects {
  readonly output: HelmOutput;
}

/** The entry of `Chart.yaml` for the subchart that holds a file; else the chart's name. */
function declarationOf(path: string, chart: Chart, fileName: string): Location {
  if (isPackaged(path)) return startOfFile(path);
  const name = chart.subcharts.find(({ prefix }) => fileName.startsWith(prefix))?.name;
  const index = getItems(chart.metadata, 'dependencies').findIndex((entry) => getString(entry, 'name') === name);
  const place: Path = index < 0 ? ['name'] : ['dependencies', index, 'name'];
  return locationIn(chartFileOf(path), YamlFile.read(chart.file(CHART_FILE)?.data.toString() ?? ''), place);
}

async function renderOnce(recipe: Recipe, chart: Chart, task: Task): Promise<Pass> {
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

const isLasting = (error: unknown): boolean => error instanceof RenderError && !error.cause.isPassing;

function withUpgrade(install: Pass, upgrade: Pass | undefined): ChartObject[] {
  return [...install.objects, ...addedByUpgrade(install.objects, upgrade?.objects ?? [])];
}

/** A template may fail only for want of an absent dependency. Without templates, Helm still says which are on. */
async function renderInstall(recipe: Recipe, { chart, absent }: Completed, task: Task): Promise<Pass> {
  try {
    return await renderOnce(recipe, chart, task);
  } catch (error) {
    if (absent.length === 0 || !isLasting(error)) throw error;
    const bare = new Chart(chart.files.filter(({ name }) => !isTemplateName(name) && name !== 'values.schema.json'));
    const output = await runTemplate(recipe.helm, bare, recipe.options, task).catch((other: unknown) =>
      other instanceof ProgramError ? { documents: [], notes: '' } : Promise.reject(other),
    );
    throw lackOf(absent, output, 'This chart cannot be rendered') ?? error;
  }
}

/** Only for a chart that can tell it from an install. */
async function renderUpgrade(
  recipe: Recipe,
  chart: Chart,
  task: Task,
): Promise<{ pass?: Pass; problems: SourceProblem[] }> {
  const { hasRelease, options, path } = recipe;
  if (!hasRelease || !tellsUpgrades(chart, options.values)) return { problems: [] };
  try {
    return {
      pass: await renderOnce({ ...recipe, options: { ...options, isUpgrade: true } }, chart, task),
      problems: [],
    };
  } catch (error) {
    if (!isLasting(error)) throw error;
    const problem = problemOf(error, chartFileOf(path));
    const isSuppliedByCluster = problem.reason === 'needs-values' && readsCluster(chart);
    return {
      problems: isSuppliedByCluster ? [] : [{ ...problem, message: `An upgrade is not measured. ${problem.message}` }],
    };
  }
}

function recordsOf({ options, helm, hasRelease }: Recipe, chart: Chart, passes: readonly Pass[]): RecordPart[][] {
  const givenValues = options.values.map(mappingIn).reduce(mergeValues, EMPTY_MAPPING) ?? EMPTY_MAPPING;
  const installation = { ...options, chart, givenValues, helmVersion: helm.majorVersion };
  return hasRelease ? passes.map((pass, index) => recordOf({ ...installation, ...pass, isUpgrade: index > 0 })) : [];
}

const IN_PART = { certainty: 'estimate', caveat: 'Its chart lacks a dependency, whose values it may read.' } as const;

async function render(recipe: Recipe, completed: Completed, task: Task): Promise<RenderedChart> {
  const { path, helm, options } = recipe;
  const { chart, absent } = completed;
  const install = await renderInstall(recipe, completed, task);
  const upgrade = await renderUpgrade(recipe, chart, task);
  const passes = upgrade.pass ? [install, upgrade.pass] : [install];
  const [record = [], upgradeRecord] = recordsOf(recipe, chart, passes);
  const lack = lackOf(absent, install.output, 'This chart is measured only in part, so its release is a lower bound');
  const isInDoubt = ({ fileName, certainty }: ChartObject): boolean =>
    lack !== undefined && certainty === 'exact' && isTemplateName(nameInOwnChart(fileName));
  const objects = withUpgrade(install, upgrade.pass).map((each) => (isInDoubt(each) ? { ...each, ...IN_PART } : each));
  const problems = [...passes.flatMap((pass) => pass.problems), ...upgrade.problems];
  return {
    objects,
    problems: lack ? [problemOf(lack, chartFileOf(path)), ...problems] : problems,
    hooks: install.hooks,
    folder: path,
    chart,
    recipe,
    helmVersion: helm.majorVersion,
    record,
    upgradeRecord,
    isWhole: !lack,
    isNameGiven: options.releaseName !== PLACEHOLDER_NAME,
    renderedText: (fileName) =>
      install.output.documents
        .filter(({ source }) => chart.fileAtSource(source)?.name === fileName)
        .map(({ text }) => text),
    tryOut: (changed, other = new Task()) => render(recipe, { chart: changed, absent }, other),
    async underName(releaseName, other) {
      const renamed = { ...recipe, options: { ...options, releaseName } };
      const first = await renderOnce(renamed, chart, other);
      return withUpgrade(first, upgrade.pass && (await renderUpgrade(renamed, chart, other)).pass);
    },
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
    return render(recipe, await withDependencies(chart, recipe.helm, shared), shared);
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
