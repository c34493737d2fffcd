/** A chart's files in an editor. Helm runs once after each save; between saves, CRDs are measured as they are written. */
import { unreadable } from '../../rules/unreadable';
import { judgeTogether } from '../../workspace/judging';
import { CHART_FILE, isCrdsName, nameInOwnChart } from './model/chart';
import { writtenAs, type ChartObject } from './model/objects';
import { TOLERANCE } from './model/release';
import { isCrd } from '../../core/model/identity';
import type { SourceObject } from '../../core/model/source';
import { NOTHING, type Analysis } from '../../rules/analysis';
import { startOfFile } from '../../core/text/location';
import { manifestOf } from '../../core/yaml/objects';
import { isManifestPath, refuseOversize, relativePosix } from '../../host/files';
import type { Finding } from '../../rules/finding';
import type { Project } from '../../workspace/project';
import { OnSave, distinctFindings, distinctObjects, notRendered, shownIn } from '../rendering';
import { Task } from '../../host/task';
import { headlineOf, objectsIn, problemsAbout, wholeChart } from './analyse';
import { attemptAll, heaviestOf, isSuccess, type Attempt, type Success } from './attempts';
import { isChartTemplate } from './locate';
import { maskedObjects, readMasked } from './masked';
import { isOwnFile } from './own-files';
import type { RenderedChart } from './render';
import { allSetsOf } from './value-sets';

const AS_SAVED = { certainty: 'estimate', caveat: 'It is rendered from the template as it was last saved.' } as const;
const attempts = new OnSave<Attempt[]>();

async function attemptEverySet(project: Project, folder: string): Promise<Attempt[]> {
  return attemptAll(project, folder, await allSetsOf(project, folder), new Task());
}

function savedAttempts(project: Project, folder: string): Promise<Attempt[]> {
  return attempts.get(project, folder, () => attemptEverySet(project, folder));
}

/** With the set of values that gives the largest release, as of the last save. */
export async function savedChart(project: Project, folder: string): Promise<Attempt> {
  return (await heaviestOf(await savedAttempts(project, folder))) ?? {};
}

function failuresIn(all: readonly Attempt[]): Finding[] {
  return all.flatMap(({ failure }) => failure ?? []);
}

async function analyseChartFile(project: Project, folder: string, task: Task): Promise<Analysis> {
  const all = await savedAttempts(project, folder);
  await task.pause();
  const wholes = await Promise.all(all.filter(isSuccess).map((success) => wholeChart(project, success, task)));
  const reports = await judgeTogether(project, distinctObjects(wholes.map(({ objects }) => objects)), task);
  const failures = failuresIn(all).map((failure) => shownIn(headlineOf(project, folder), failure));
  return {
    reports: reports.map((report) => ({ ...report, spans: [] })),
    findings: distinctFindings([...failures, ...wholes.flatMap(({ findings }) => findings)]),
    // The meter has room for one.
    releases: wholes
      .flatMap(({ releases = [] }) => releases)
      .sort((a, b) => b.secretBytes - a.secretBytes)
      .slice(0, 1),
  };
}

function objectsFrom(objects: readonly ChartObject[], file: string): ChartObject[] {
  return objects.filter(({ origin }) => origin.extent.file === file);
}

function isSaved(project: Project, rendered: RenderedChart, file: string): boolean {
  return rendered.chart.file(relativePosix(rendered.folder, file))?.data.toString() === project.files.read(file);
}

/** Whether the tags add so much, or take so much away, that the text alone would mislead. */
function differsMuch(rendered: readonly SourceObject[], written: readonly SourceObject[]): boolean {
  return rendered.some(
    ({ value }) =>
      isCrd(value) && Math.abs(value.bytes - (writtenAs(value, written)?.value.bytes ?? 0)) > value.bytes * TOLERANCE,
  );
}

async function analyseRendered(project: Project, all: readonly Attempt[], file: string, task: Task): Promise<Analysis> {
  const successes = all.filter(isSuccess);
  const objects = distinctObjects((await Promise.all(successes.map(objectsIn))).map((each) => objectsFrom(each, file)));
  const isCurrent = successes.every(({ rendered }) => isSaved(project, rendered, file));
  const reports = await judgeTogether(
    project,
    isCurrent ? objects : objects.map((object) => ({ ...object, ...AS_SAVED })),
    task,
  );
  const problems = successes.flatMap(({ rendered }) => problemsAbout(rendered, [file]));
  const failures = failuresIn(all).filter(({ location }) => successes.length === 0 || location.file === file);
  const findings = [...failures, ...problems.map(notRendered)].map((each) => shownIn(startOfFile(file), each));
  return { ...NOTHING, reports, findings: distinctFindings(findings) };
}

async function analyseTemplate(project: Project, folder: string, file: string, task: Task): Promise<Analysis> {
  const masked = await readMasked(project, file, task);
  const written = maskedObjects(file, masked);
  const asWritten = async (): Promise<Analysis> => ({
    ...NOTHING,
    reports: await judgeTogether(project, written, task),
  });
  if (masked.tags.length === 0)
    return { ...(await asWritten()), findings: manifestOf(file, masked.yaml).problems.map(unreadable) };
  if (!written.some(({ value }) => isCrd(value)))
    return analyseRendered(project, await savedAttempts(project, folder), file, task);
  const all = attempts.peek(project, folder, file, () => attemptEverySet(project, folder)) ?? [];
  const misleads = ({ rendered }: Success): boolean =>
    differsMuch(objectsFrom(rendered.objects, file), written) && isSaved(project, rendered, file);
  if (all.filter(isSuccess).some(misleads)) return analyseRendered(project, all, file, task);
  return {
    ...(await asWritten()),
    findings: distinctFindings(failuresIn(all).filter(({ location }) => location.file === file)),
  };
}

/** Undefined for a file that is read as any manifest. */
export async function analyseOpenChartFile(
  project: Project,
  folder: string,
  file: string,
  task: Task,
): Promise<Analysis | undefined> {
  const name = relativePosix(folder, file);
  if (name === CHART_FILE) return analyseChartFile(project, folder, task);
  if (!isManifestPath(file) || isCrdsName(nameInOwnChart(name)) || !isOwnFile(project, folder, file)) return undefined;
  refuseOversize(project.files.buffer(file).length);
  if (isChartTemplate(file, folder)) return analyseTemplate(project, folder, file, task);
  // A template may read any other file, with or without tags. Its parts are not objects, but a CRD in it is whole.
  if (!project.files.read(file).includes('CustomResourceDefinition')) return NOTHING;
  if (!(await project.files.open.get(file)?.yamlWhenRead())?.documents.some(({ tree }) => !tree)) return undefined;
  return {
    ...NOTHING,
    reports: await judgeTogether(project, maskedObjects(file, await readMasked(project, file, task)), task),
  };
}
