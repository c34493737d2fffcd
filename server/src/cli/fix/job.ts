/** One file on its way through `kubefit fix`. */
import type { Finding } from '../../rules/finding';
import { applyEdits } from '../../core/text/edit';
import { startOfFile } from '../../core/text/location';
import { YamlFile } from '../../core/yaml/file';
import { RewriteError } from '../../core/yaml/write/rewrite';
import { reasonOf } from '../../host/errors';
import { unreadable } from '../../rules/unreadable';
import { fixFile, type FileFix } from '../../workspace/fix/fix-file';
import { GENERATOR_ANNOTATION, type FixRequest } from '../../workspace/fix/fix-objects';
import { sourceOf } from '../../workspace/fix/source';
import { StoredText } from '../../host/stored-text';
import type { Project } from '../../workspace/project';
import type { Task } from '../../host/task';

export interface Job {
  readonly file: string;
  readonly stored: StoredText;
  readonly fix: FileFix;
  readonly fixedText: string;
}

/** A file has a job, or problems, or is none of kubefit's business. */
export interface Attempt {
  readonly job?: Job;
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

function failure(file: string, message: string): Attempt {
  return { problems: [unreadable({ location: startOfFile(file), message })] };
}

export async function attempt(
  project: Project,
  file: string,
  isNamed: boolean,
  request: FixRequest,
  task: Task,
): Promise<Attempt> {
  let stored: StoredText;
  try {
    stored = project.files.open.has(file)
      ? new StoredText(file, Buffer.from(project.files.read(file)))
      : StoredText.read(file);
  } catch (error) {
    return failure(file, `This file cannot be read: ${reasonOf(error)}.`);
  }
  const { text } = stored;
  if (!isNamed && !(text.includes('apiVersion') && (request.settings ?? mayHaveRecordedFixes(project, file, text))))
    return { problems: [] };
  const source = sourceOf(project, file, YamlFile.read(text));
  const { problems, isKubernetes, isTemplate } = source.manifest;
  if (!isNamed && (!isKubernetes || isTemplate || (source.masked && problems.length > 0))) return { problems: [] };
  if (problems.length > 0) return { problems: problems.map(unreadable) };
  try {
    const fix = await fixFile(project, source, request, task);
    return { job: { file, stored, fix, fixedText: applyEdits(text, fix.edits) }, problems: [] };
  } catch (error) {
    if (error instanceof RewriteError) return failure(file, error.message);
    throw error;
  }
}

export function isChanged({ stored, fixedText }: Job): boolean {
  return fixedText !== stored.text;
}
