/** From a chart's folder to its objects and its release record. */
import { readFileSync } from 'node:fs';
import type { ChartParameters } from '../parameters';
import { CHART_FILE, Chart, mappingIn } from './model/chart';
import { objectsOf, type ChartObjects } from './model/objects';
import { recordOf, type RecordPart } from './model/record';
import { mergeValues, sensitiveValues } from './model/values';
import { getItems, getString } from '../../core/model/access';
import { EMPTY_MAPPING } from '../../core/model/build';
import type { Path } from '../../core/model/path';
import { decodeText } from '../../core/text/decode';
import type { Location } from '../../core/text/location';
import { YamlFile } from '../../core/yaml/file';
import { locationIn } from '../../core/yaml/place';
import { reasonOf } from '../../host/errors';
import { ProgramError, inTurn } from '../../host/program';
import type { Project } from '../../workspace/project';
import { RenderError, StampedCache, problemOf, quoteProgram, requireTrust, type Rendering } from '../rendering';
import { Task } from '../../host/task';
import { listWithLocalDependencies, withRemoteDependencies } from './dependencies';
import { findHelm, runTemplate, type Helm, type TemplateOptions } from './program';
import { readChartFiles } from './load';
import { chartFileOf } from './locate';
import { chartSettings } from './chart-settings';

export interface RenderedChart extends ChartObjects {
  readonly folder: string;
  readonly chart: Chart;
  readonly helmVersion: number;
  readonly record: readonly RecordPart[];
  /** What the given template rendered, hooks included. */
  renderedText(fileName: string): string[];
  /** Renders a changed chart in the same way. Throws a `RenderError`. */
  tryOut(changed: Chart): Promise<RenderedChart>;
}

function failureOf({ message, hasEnded }: ProgramError, chart: Chart, options: TemplateOptions): RenderError {
  if (!hasEnded)
    return new RenderError(
      `This chart is not measured: ${message} helm.timeoutSeconds in .kubefit.yaml sets the time limit.`,
      undefined,
      false,
    );
  const secrets = [chart.mappingOf('values.yaml'), ...options.values.map(mappingIn)].flatMap((values) =>
    sensitiveValues(values),
  );
  const places = [...message.matchAll(/([\w.-]+\/(?:[\w.-]+\/)*templates\/[^\s:"')]+)(?::(\d+))?/g)];
  const [place] = places
    .map(([, source, line]) => ({ file: chart.fileAtSource(source!)?.path, line: Number(line ?? 1) - 1 }))
    .filter(({ file }) => file);
  const location = place && {
    file: place.file!,
    range: { start: { line: place.line, character: 0 }, end: { line: place.line + 1, character: 0 } },
  };
  const advice = 'If it needs values, give them with --values or under "helm" in .kubefit.yaml.';
  return new RenderError(
    `Helm cannot render this chart: ${quoteProgram(message, secrets).replace(/\.?$/, '.')} ${advice}`,
    location,
  );
}

/** The entry of `Chart.yaml` for the subchart that holds a file; else the chart's name. */
function declarationOf(folder: string, chart: Chart, fileName: string): Location {
  const name = chart.subcharts.find(({ prefix }) => fileName.startsWith(prefix))?.name;
  const index = getItems(chart.metadata, 'dependencies').findIndex((entry) => getString(entry, 'name') === name);
  const path: Path = index < 0 ? ['name'] : ['dependencies', index, 'name'];
  return locationIn(chartFileOf(folder), YamlFile.read(chart.file(CHART_FILE)?.data.toString() ?? ''), path);
}

async function render(helm: Helm, chart: Chart, options: TemplateOptions): Promise<RenderedChart> {
  const folder = helm.cwd;
  const output = await inTurn(() => runTemplate(helm, chart, options)).catch((error: unknown) =>
    Promise.reject(error instanceof ProgramError ? failureOf(error, chart, options) : error),
  );
  const found = await new Task().run(
    objectsOf(chart, output, chartFileOf(folder), (fileName) => declarationOf(folder, chart, fileName)),
  );
  const givenValues = options.values.map(mappingIn).reduce(mergeValues, EMPTY_MAPPING) ?? EMPTY_MAPPING;
  return {
    ...found,
    folder,
    chart,
    helmVersion: helm.majorVersion,
    record: recordOf({ ...options, chart, output, hooks: found.hooks, givenValues, helmVersion: helm.majorVersion }),
    renderedText: (fileName) =>
      output.documents.filter(({ source }) => chart.fileAtSource(source)?.name === fileName).map(({ text }) => text),
    tryOut: (changed) => render(helm, changed, options),
  };
}

function readValuesFile(path: string): string {
  try {
    return decodeText(readFileSync(path)).text;
  } catch (error) {
    throw new RenderError(`Cannot read the values file ${path}: ${reasonOf(error)}.`);
  }
}

const renderings = new StampedCache<RenderedChart>();

/** Helm runs only where a file or setting has changed since the last call. Throws a `RenderError` or a `ConfigError`. */
export async function renderedChart(
  project: Project,
  folder: string,
  given: ChartParameters = {},
): Promise<RenderedChart> {
  requireTrust(project);
  const settings = chartSettings(project, folder);
  const flagsFor = (flag: string, values: readonly string[] = []): string[] =>
    values.map((value) => `--${flag}=${value}`);
  const options: TemplateOptions = {
    releaseName: given.releaseName ?? settings.releaseName,
    namespace: given.namespace ?? settings.namespace,
    values: [...(given.valuesFiles ?? settings.valuesFiles).map(readValuesFile), ...(given.values ?? [])],
    flags: [
      ...flagsFor('kube-version', settings.kubeVersion ? [settings.kubeVersion] : []),
      ...flagsFor('api-versions', settings.apiVersions),
      ...flagsFor('set', given.set),
      ...flagsFor('set-string', given.setString),
    ],
    allowFetch: project.options.allowFetch ?? false,
  };
  const helm = await findHelm(folder, settings.timeoutSeconds);
  const listed = listWithLocalDependencies(folder);
  const stamp = JSON.stringify([
    helm,
    options,
    listed.map(({ name, size, modified }) => `${name} ${size} ${modified}`),
  ]);
  return renderings.get(JSON.stringify([folder, given]), stamp, async () =>
    render(
      helm,
      await withRemoteDependencies(new Chart(await readChartFiles(listed)), helm, options.allowFetch),
      options,
    ),
  );
}

/** Those of `crds/` and hooks included, without what Helm adds when it installs them. A failure is among the problems. */
export function renderChart(project: Project, folder: string, options: ChartParameters = {}): Promise<Rendering> {
  return renderedChart(project, folder, options).catch((error: unknown) => ({
    objects: [],
    problems: [problemOf(error, chartFileOf(folder))],
  }));
}
