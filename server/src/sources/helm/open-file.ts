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
import { objectsToJudge } from '../../lengths/release-name/chart';
import type { Project } from '../../workspace/project';
import { OnSave, notRendered, shownIn } from '../rendering';
import type { Task } from '../../host/task';
import { wholeChart, attempt, headlineOf, type Attempt } from './analyse';
import { isChartTemplate } from './locate';
import { maskedObjects, readMasked } from './masked';
import type { RenderedChart } from './render';

const AS_SAVED = { certainty: 'estimate', caveat: 'It is rendered from the template as it was last saved.' } as const;
const attempts = new OnSave<Attempt>();

/** As of the last save. */
export function savedChart(project: Project, folder: string): Promise<Attempt> {
  return attempts.get(project, folder, () => attempt(project, folder));
}

async function analyseChartFile(project: Project, folder: string, task: Task): Promise<Analysis> {
  const { rendered, failure } = await savedChart(project, folder);
  await task.pause();
  if (!rendered) return { ...NOTHING, findings: failure ? [shownIn(headlineOf(project, folder), failure)] : [] };
  const { objects, findings, releases } = await wholeChart(project, rendered);
  const reports = await judgeTogether(project, objects, task);
  return { reports: reports.map((report) => ({ ...report, spans: [] })), findings, releases };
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

async function analyseRendered(
  project: Project,
  { rendered, failure }: Attempt,
  file: string,
  task: Task,
): Promise<Analysis> {
  if (!rendered) return { ...NOTHING, findings: failure ? [shownIn(startOfFile(file), failure)] : [] };
  const objects = objectsFrom(await objectsToJudge(rendered), file);
  const reports = await judgeTogether(
    project,
    isSaved(project, rendered, file) ? objects : objects.map((object) => ({ ...object, ...AS_SAVED })),
    task,
  );
  return {
    ...NOTHING,
    reports,
    findings: rendered.problems.filter(({ location }) => location.file === file).map(notRendered),
  };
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
    return analyseRendered(project, await savedChart(project, folder), file, task);
  const { rendered, failure } = attempts.peek(project, folder, file, () => attempt(project, folder)) ?? {};
  if (rendered && differsMuch(objectsFrom(rendered.objects, file), written) && isSaved(project, rendered, file))
    return analyseRendered(project, { rendered }, file, task);
  return { ...(await asWritten()), findings: failure?.location.file === file ? [failure] : [] };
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
  if (!isManifestPath(file) || isCrdsName(nameInOwnChart(name))) return undefined;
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
