/** The two ways in: some paths, or one open file. Both go through the same sources and rules. */
import { statSync } from 'node:fs';
import { basename } from 'node:path';
import { CONFIG_FILE, ConfigError, readConfig } from '../settings/read';
import { NOTHING, mergeAnalyses, type Analysis } from '../rules/analysis';
import { unreadable, type Finding } from '../rules/finding';
import { startOfFile } from '../core/text/location';
import { InputError, reasonOf } from '../host/errors';
import { isManifestPath } from '../host/files';
import { analyseManifest } from '../sources/manifests/analyse';
import type { Plugin, Selection } from './plugin';
import type { Project } from './project';
import { Cancelled, type Task } from '../host/task';
import { walkFolder } from '../host/walk';

/** A failure stays with its file, and is never a pass. Wrong settings and wrong calls are the caller's to report. */
async function guarded<Result>(
  file: string,
  work: () => Promise<Result> | undefined,
  failures: Finding[],
): Promise<Result | undefined> {
  try {
    return await work();
  } catch (error) {
    if (error instanceof Cancelled || error instanceof ConfigError || error instanceof InputError) throw error;
    failures.push({
      code: 'internal-error',
      severity: 'error',
      message: `kubefit failed here: ${String(error)}`,
      location: startOfFile(file),
      unmeasured: true,
    });
    return undefined;
  }
}

function sourcesOf(project: Project): Plugin[] {
  return project.plugins.filter(({ source }) => source === undefined || project.usesSource(source));
}

function isFolder(project: Project, path: string): boolean {
  try {
    return !project.files.open.has(path) && statSync(path).isDirectory();
  } catch (error) {
    throw new InputError(`Cannot read ${path}: ${reasonOf(error)}.`);
  }
}

/** Throws an `InputError` for a path that does not exist. */
export async function select(
  project: Project,
  roots: readonly string[],
  task: Task,
): Promise<Selection & { readonly findings: Finding[] }> {
  const files = new Set<string>();
  const findings: Finding[] = [];
  for (const root of roots) {
    if (!isFolder(project, root)) {
      files.add(root);
      continue;
    }
    const walk = await walkFolder(root, task);
    for (const file of walk.files) if (!project.configs.ignores(file)) files.add(file);
    findings.push(...walk.problems.map(unreadable));
  }
  return { roots, files: [...files], findings };
}

export async function prepare(project: Project, selection: Selection, task: Task, failures: Finding[]): Promise<void> {
  for (const plugin of project.plugins)
    await guarded(selection.roots[0]!, () => plugin.prepare?.(project, selection, task), failures);
}

async function refine(
  project: Project,
  analysis: Analysis,
  task: Task,
  failures: Finding[],
  root: string,
  openFile?: string,
): Promise<Analysis> {
  let refined = analysis;
  for (const plugin of project.plugins)
    refined = (await guarded(root, () => plugin.refine?.(project, refined, task, openFile), failures)) ?? refined;
  return { ...refined, findings: [...failures, ...refined.findings] };
}

/** `roots` are absolute, and not empty. Throws a `ConfigError`, an `InputError` or `Cancelled`. */
export async function analysePaths(project: Project, roots: readonly string[], task: Task): Promise<Analysis> {
  project.refresh();
  const { findings: failures, ...selection } = await select(project, roots, task);
  await prepare(project, selection, task, failures);
  const analyses: Analysis[] = [];
  let unclaimed = selection.files;
  for (const plugin of sourcesOf(project)) {
    const claim = await guarded(
      roots[0]!,
      () => plugin.analyseFiles?.(project, { roots, files: unclaimed }, task),
      failures,
    );
    if (!claim) continue;
    analyses.push(claim.analysis);
    unclaimed = unclaimed.filter((file) => !claim.claimed.has(file));
  }
  const named = new Set(roots);
  const manifests = project.usesSource('manifest')
    ? unclaimed.filter((file) => isManifestPath(file) || (named.has(file) && !file.endsWith('.go')))
    : [];
  for (const [index, file] of manifests.entries()) {
    task.progress(index, manifests.length, file);
    analyses.push(
      (await guarded(file, () => analyseManifest(project, file, named.has(file), task), failures)) ?? NOTHING,
    );
    await task.pause();
  }
  return refine(project, mergeAnalyses(analyses), task, failures, roots[0]!);
}

async function analyseBySource(project: Project, file: string, task: Task, failures: Finding[]): Promise<Analysis> {
  for (const plugin of sourcesOf(project)) {
    const analysis = await guarded(file, () => plugin.analyseOpenFile?.(project, file, task), failures);
    if (analysis) return analysis;
  }
  return (
    (isManifestPath(file) && (await guarded(file, () => analyseManifest(project, file, false, task), failures))) ||
    NOTHING
  );
}

function isIgnored(project: Project, file: string): boolean {
  try {
    return project.configs.ignores(file);
  } catch {
    // Wrong settings are reported only in files that would be judged by them.
    return false;
  }
}

export function invalidConfig({ location, message }: ConfigError, file: string): Finding {
  const finding = { code: 'invalid-config', severity: 'error', unmeasured: true } as const;
  if (location.file === file) return { ...finding, message, location };
  return {
    ...finding,
    message: `Not measured, since ${basename(location.file)} has an error: ${message}`,
    location: startOfFile(file),
    related: [{ location, message }],
  };
}

/** Throws only `Cancelled`. */
export async function analyseOpenFile(project: Project, file: string, task: Task): Promise<Analysis> {
  project.refresh();
  const failures: Finding[] = [];
  try {
    if (basename(file) === CONFIG_FILE) readConfig(file, project.files.read(file));
    if (isIgnored(project, file)) return NOTHING;
    await prepare(project, { roots: [file], files: [file], openFile: file }, task, failures);
    return await refine(project, await analyseBySource(project, file, task, failures), task, failures, file, file);
  } catch (error) {
    if (error instanceof Cancelled) throw error;
    return {
      ...NOTHING,
      findings: [
        error instanceof ConfigError
          ? invalidConfig(error, file)
          : unreadable({ location: startOfFile(file), message: reasonOf(error) }),
      ],
    };
  }
}
