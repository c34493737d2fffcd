import { dirname, sep } from 'node:path';
import type { SourceObject } from '../../core/model/source';
import { unreadable } from '../../rules/unreadable';
import type { Rendered } from '../../workspace/feature';
import type { GoParameters } from '../parameters';
import { isGoObject, objectOf, spansIn, storedVersionOf } from './model/object';
import { syntaxErrors } from './model/rules';
import type { GoCrd } from './model/workspace';
import { NOTHING, type Analysis } from '../../rules/analysis';
import type { Finding } from '../../rules/finding';
import { type Report } from '../../rules/judge';
import { startOfFile } from '../../core/text/location';
import type { Project } from '../../workspace/project';
import type { Task } from '../../host/task';
import { modelOf, outOfDateFindings, reportOn } from './reports';
import { sessionOf, type GoSession } from './session';

/** Each version of a CRD leads to it. Of two runs of the generator, the one with more versions counts. */
async function crdsIn(session: GoSession, folders: Iterable<string>, task: Task): Promise<GoCrd[]> {
  const crds = new Map<object, GoCrd>();
  for (const folder of folders) {
    for (const crd of session.crdsIn(folder)) {
      const { declaration } = storedVersionOf(crd).type;
      if (crd.versions.length > (crds.get(declaration)?.versions.length ?? 0)) crds.set(declaration, crd);
    }
    await task.pause();
  }
  return [...crds.values()];
}

function withoutModule(file: string): Finding {
  return unreadable({
    location: startOfFile(file),
    message: 'This API package is in no Go module, so its imports cannot be found. Add a go.mod with `go mod init`.',
  });
}

function problemsIn({ workspace }: GoSession, file: string): Finding[] {
  return workspace.isInModule(dirname(file))
    ? syntaxErrors(workspace.syntaxFindingsIn(dirname(file)))
    : [withoutModule(file)];
}

const usesFile = (crd: GoCrd, file: string): boolean => spansIn(crd, file).length > 0;

export async function renderGoFiles(
  project: Project,
  { groupFiles = [], namedFiles = [] }: GoParameters,
  task: Task,
): Promise<Rendered> {
  const session = sessionOf(project);
  await session.prepare();
  const wholeFolders = new Set(groupFiles.map(dirname));
  const folders = new Set([
    ...wholeFolders,
    ...namedFiles.flatMap((file) => session.workspace.apiFoldersUsing(dirname(file))),
  ]);
  const isSelected = (crd: GoCrd): boolean =>
    crd.folders.some((folder) => wholeFolders.has(folder)) || namedFiles.some((file) => usesFile(crd, file));
  const objects = (await crdsIn(session, folders, task)).filter(isSelected).map((crd) => objectOf(crd));
  const oneForEach = new Map(
    [...namedFiles.filter((file) => session.workspace.isInModule(dirname(file))), ...groupFiles].map((file) => [
      dirname(file),
      file,
    ]),
  );
  return { objects, findings: [...oneForEach.values()].flatMap((file) => problemsIn(session, file)) };
}

export function judgeGoObject(project: Project, object: SourceObject): Report {
  return isGoObject(object) ? reportOn(sessionOf(project), object.crd) : project.judge(object);
}

export async function analyseGoDocument(
  project: Project,
  file: string,
  namesGroup: boolean,
  task: Task,
): Promise<Analysis> {
  const session = sessionOf(project);
  await session.prepare();
  const folder = dirname(file);
  if (session.machine.isFetched(file) || file.includes(`${sep}vendor${sep}`)) return NOTHING;
  if (!session.workspace.isInModule(folder))
    return namesGroup ? { ...NOTHING, findings: [withoutModule(file)] } : NOTHING;
  const reports: Report[] = [];
  for (const crd of await crdsIn(session, session.workspace.apiFoldersUsing(folder), task)) {
    const spans = spansIn(crd, file);
    if (spans.length > 0) reports.push({ ...reportOn(session, crd, file), spans });
    await task.pause();
  }
  const broken =
    reports.length > 0 || session.workspace.isApiPackage(folder) ? session.workspace.syntaxFindingsIn(folder) : [];
  return { reports, findings: syntaxErrors(broken.filter(({ location }) => location.file === file)), releases: [] };
}

/** Adds the out-of-date hint to the report on a generated file. */
export async function compareWithSource(project: Project, report: Report, file: string): Promise<Report> {
  const { value, origin, stale } = report.object;
  const session = sessionOf(project);
  await session.prepare();
  const crd = stale ? undefined : session.sourceOf(file, value);
  const findings =
    crd?.generatedFile === file
      ? outOfDateFindings(project, modelOf(session, crd).object, file, value, origin.headline)
      : [];
  return { ...report, findings: [...report.findings, ...findings] };
}
