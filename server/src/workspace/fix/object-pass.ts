/** The objects' own fixes, over the files of a command. */
import { startOfFile } from '../../core/text/location';
import { YamlFile } from '../../core/yaml/file';
import { RewriteError } from '../../core/yaml/write/rewrite';
import { OBJECT_FIXES } from '../../fixes/all';
import { NotFound } from '../../fixes/outcome';
import { fieldsFor } from '../../fixes/settings';
import { InputError, reasonOf } from '../../host/errors';
import { isManifestPath, relativePosix } from '../../host/files';
import type { Task } from '../../host/task';
import { finding, type Finding } from '../../rules/finding';
import { FIX_DECLINED } from '../../rules/fix-declined';
import { unreadable } from '../../rules/unreadable';
import { nameOfObject } from '../../rules/wording';
import { usersOf } from '../../sources/kustomize/locate';
import type { Project } from '../project';
import type { Selection } from '../select';
import type { Draft, Drafts } from './drafts';
import { fixFile, type FileFix } from './fix-file';
import { GENERATOR_ANNOTATION, type FixRequest, type ObjectResult } from './fix-objects';
import { sourceOf } from './source';

export interface ObjectPass {
  readonly byFile: ReadonlyMap<string, FileFix>;
  /** The files that could not be read or rewritten. */
  readonly problems: readonly Finding[];
}

/** So that a step in a Makefile neither reads nor stumbles over files that nothing is recorded for. */
function mayHaveRecordedFixes(project: Project, file: string, text: string): boolean {
  const entries = project.configs.configFor(file).settings.config.objects ?? [];
  const isMentioned = (match: string): boolean =>
    match
      .replace(/^[^/]*\/?/, '')
      .split('*')
      .every((part) => text.includes(part));
  return (
    text.includes(GENERATOR_ANNOTATION) ||
    /\.[^_/\\]+_[^_/\\]+\.yaml$/.test(file) ||
    entries.some((entry) => 'fix' in entry && isMentioned(entry.match))
  );
}

function failure(file: string, message: string): Finding[] {
  return [unreadable({ location: startOfFile(file), message })];
}

/** A file has a fix, or problems. It has neither where it is none of kubefit's business. */
async function attempt(
  project: Project,
  drafts: Drafts,
  { file, isNamed }: { file: string; isNamed: boolean },
  request: FixRequest,
  task: Task,
): Promise<FileFix | Finding[]> {
  let draft: Draft;
  try {
    draft = drafts.read(file);
  } catch (error) {
    return failure(file, `This file cannot be read: ${reasonOf(error)}.`);
  }
  const { text } = draft;
  if (text === undefined) return [];
  if (!isNamed && !(text.includes('apiVersion') && (request.settings ?? mayHaveRecordedFixes(project, file, text))))
    return [];
  const source = sourceOf(project, file, YamlFile.read(text));
  const { problems, isKubernetes } = source.manifest;
  const isTemplate = problems.some(({ reason }) => reason === 'template');
  if (!isNamed && (!isKubernetes || isTemplate || (source.masked && problems.length > 0))) return [];
  if (problems.length > 0) return problems.map(unreadable);
  try {
    const fix = await fixFile(project, source, request, task);
    drafts.apply({ file, edits: fix.edits }, draft);
    return fix;
  } catch (error) {
    if (error instanceof RewriteError) return failure(file, error.message);
    throw error;
  }
}

/** The named files, and then the manifests in the named folders that are not patches. */
function filesToFix(project: Project, { roots, files }: Selection): { file: string; isNamed: boolean }[] {
  const named = new Set(roots);
  const goFile = files.find((file) => named.has(file) && file.endsWith('.go'));
  if (goFile !== undefined)
    throw new InputError(
      `${relativePosix(project.options.folders[0] ?? '', goFile)} is Go source. ` +
        'kubefit fix changes the YAML that is generated from it: name that, or the folder.',
    );
  const manifests = files.filter((file) => isManifestPath(file) && !named.has(file));
  const patches = usersOf(project, manifests);
  return [
    ...files.filter((file) => named.has(file)).map((file) => ({ file, isNamed: true })),
    ...manifests.filter((file) => !patches.has(file)).map((file) => ({ file, isNamed: false })),
  ];
}

export async function fixObjects(
  project: Project,
  drafts: Drafts,
  selection: Selection,
  request: FixRequest,
  task: Task,
): Promise<ObjectPass> {
  const byFile = new Map<string, FileFix>();
  const problems: Finding[] = [];
  for (const each of filesToFix(project, selection)) {
    const outcome = await attempt(project, drafts, each, request, task);
    if (Array.isArray(outcome)) problems.push(...outcome);
    else byFile.set(each.file, outcome);
  }
  return { byFile, problems };
}

export function missingFields({ declined }: ObjectResult): NotFound[] {
  return declined.filter((reason) => reason instanceof NotFound);
}

/** A field need not be in every object, but one that is in none is a mistake. */
export function refuseUnknownFields(results: readonly ObjectResult[]): void {
  const found = new Set(
    results.flatMap((result) =>
      OBJECT_FIXES.flatMap((fix) => fieldsFor(fix, result.settings)).filter(
        (field) => !missingFields(result).some((reason) => reason.field === field),
      ),
    ),
  );
  const unknown = results
    .toSorted((a, b) => b.object.value.bytes - a.object.value.bytes)
    .flatMap(missingFields)
    .find(({ field }) => !found.has(field));
  if (unknown) throw new InputError(`${unknown.message} Nothing was changed.`);
}

/** The fixes that were declined; else, unless it was fitted, the errors that the object still has. */
export function errorsOf(project: Project, { object, value, declined, settings }: ObjectResult): Finding[] {
  const reasons = declined.filter((reason) => !(reason instanceof NotFound));
  const location = object.origin.headline;
  if (reasons.length > 0)
    return reasons.map(({ message }) =>
      finding(FIX_DECLINED, { message: `${nameOfObject({ object })}: ${message}`, location }),
    );
  if (settings.fit) return [];
  const errors = project.judge({ ...object, value }).findings.filter(({ severity }) => severity === 'error');
  return errors.map((error) => ({
    ...error,
    message: `${value === object.value ? '' : 'After the fix: '}${error.message}`,
    related: [],
  }));
}
