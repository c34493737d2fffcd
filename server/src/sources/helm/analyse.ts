import type { Inputs } from '../../workspace/delivery';
import type { Rendered } from '../../workspace/feature';
import { select } from '../../workspace/select';
import { readManifest } from '../manifests/read';
import type { ChartParameters } from '../parameters';
import { isCrdsName, mappingIn, nameInOwnChart } from './model/chart';
import { releaseFinding, type ChartRelease } from './model/release';
import { getString } from '../../core/model/access';
import { isCrd } from '../../core/model/identity';
import { silencedCodes, type SourceObject } from '../../core/model/source';
import type { Finding } from '../../rules/finding';
import { startOfFile, type Location } from '../../core/text/location';
import { locationIn } from '../../core/yaml/place';
import { isManifestPath, relativePosix } from '../../host/files';
import { judgeReleaseName, objectsToJudge } from '../../lengths/release-name/chart';
import type { Project } from '../../workspace/project';
import { notRendered, problemOf } from '../rendering';
import type { Task } from '../../host/task';
import { chartFileOf, chartOf, isChartTemplate, isPackaged } from './locate';
import { maskedObjects, readMasked } from './masked';
import { chartFolders } from './dependencies';
import { valuesFilesOf } from './recipe';
import { fitSavingOf, releaseOf, remediesOf } from './release';
import { renderedChart, type RenderedChart } from './render';

/** A rendered chart, or the finding that says why there is none. */
export type Attempt =
  | { readonly rendered: RenderedChart; readonly failure?: never }
  | { readonly rendered?: never; readonly failure?: Finding };

/** A library chart is never installed, so it gives neither. */
export async function attempt(
  project: Project,
  folder: string,
  given?: ChartParameters,
  task?: Task,
): Promise<Attempt> {
  const metadata = isPackaged(folder) ? undefined : project.files.readIfPresent(chartFileOf(folder));
  if (getString(mappingIn(metadata), 'type') === 'library') return {};
  return renderedChart(project, folder, given, task).then(
    (rendered) => ({ rendered }),
    (error: unknown) => ({ failure: notRendered(problemOf(error, chartFileOf(folder))) }),
  );
}

export function headlineOf(project: Project, folder: string): Location {
  if (isPackaged(folder)) return startOfFile(folder);
  return locationIn(chartFileOf(folder), project.files.yaml(chartFileOf(folder)), ['name']);
}

function silencedOnChart(project: Project, folder: string): string[] {
  const chartFile = chartFileOf(folder);
  const comments = isPackaged(folder) ? '' : project.files.read(chartFile);
  return [...project.pathSettingsFor(chartFile).silence, ...(comments.match(/#.*/g) ?? []).flatMap(silencedCodes)];
}

async function sizeFindings(rendered: RenderedChart, release: ChartRelease, headline: Location): Promise<Finding[]> {
  if (release.level === 'ok') return [];
  const savings = [
    ...(await remediesOf(rendered)),
    ...[await fitSavingOf(rendered, release)].filter((saving) => saving !== undefined),
  ];
  const locate = (name: string): Location => startOfFile(rendered.chart.file(name)?.path ?? headline.file);
  return [releaseFinding(release, savings, headline, locate)];
}

export async function wholeChart(
  project: Project,
  rendered: RenderedChart,
): Promise<Required<Pick<Rendered, 'objects' | 'findings' | 'releases'>>> {
  const objects = (await objectsToJudge(rendered)).filter(({ origin }) => !project.configs.ignores(origin.extent.file));
  const problems = rendered.problems.map(notRendered);
  if (!rendered.recipe.hasRelease) return { objects, findings: problems, releases: [] };
  const headline = headlineOf(project, rendered.folder);
  const [release, name] = await Promise.all([releaseOf(project, rendered), judgeReleaseName(rendered, headline)]);
  const silenced = silencedOnChart(project, rendered.folder);
  const ofRelease = [...(await sizeFindings(rendered, release, headline)), ...name.findings];
  return {
    objects,
    findings: [...ofRelease.map((each) => ({ ...each, silenced })), ...problems],
    releases: [{ ...release, ...name.fields }],
  };
}

/** Without Helm, CRDs can still be measured as they are written. */
async function crdsAsWritten(
  project: Project,
  folder: string,
  files: readonly string[],
  task: Task,
): Promise<SourceObject[]> {
  const crds: SourceObject[] = [];
  for (const file of files) {
    if (
      !isChartTemplate(file, folder) ||
      !isManifestPath(file) ||
      !project.files.read(file).includes('CustomResourceDefinition')
    )
      continue;
    crds.push(...maskedObjects(file, await readMasked(project, file, task)).filter(({ value }) => isCrd(value)));
  }
  return crds;
}

async function someTemplates(
  project: Project,
  rendered: RenderedChart,
  files: readonly string[],
  task: Task,
): Promise<Rendered> {
  const objects = (await objectsToJudge(rendered)).filter(({ origin }) => files.includes(origin.extent.file));
  const switchedOff = files.filter((file) => !objects.some(({ origin }) => origin.extent.file === file));
  const findings = rendered.problems.filter(({ location }) => files.includes(location.file)).map(notRendered);
  return { objects: [...objects, ...(await crdsAsWritten(project, rendered.folder, switchedOff, task))], findings };
}

/** What can be measured of a chart that is not rendered: the CRDs of its templates, and the files of its `crds/`. */
async function unrendered(
  project: Project,
  { path, only }: Inputs,
  failure: Finding | undefined,
  task: Task,
): Promise<Rendered> {
  const files =
    only ?? (await select(project, [path], task)).files.filter((file) => chartOf(file) === chartOf(chartFileOf(path)));
  const parts: Rendered[] = failure
    ? [{ objects: await crdsAsWritten(project, path, files, task), findings: [failure] }]
    : [];
  for (const file of files)
    if (isManifestPath(file) && isCrdsName(nameInOwnChart(relativePosix(path, file))))
      parts.push(await readManifest(project, file, false, task));
  return { objects: parts.flatMap(({ objects }) => objects), findings: parts.flatMap(({ findings }) => findings) };
}

async function renderedParts(project: Project, inputs: Inputs, task: Task): Promise<Rendered> {
  const { rendered, failure } = await attempt(project, inputs.path, inputs.parameters?.chart, task);
  if (!rendered) return unrendered(project, inputs, failure, task);
  return inputs.only ? someTemplates(project, rendered, inputs.only, task) : wholeChart(project, rendered);
}

export async function renderDelivery(project: Project, inputs: Inputs, task: Task): Promise<Rendered> {
  const reads = [...chartFolders(inputs.path), ...valuesFilesOf(project, inputs.path, inputs.parameters?.chart)];
  return { ...(await renderedParts(project, inputs, task)), reads };
}
