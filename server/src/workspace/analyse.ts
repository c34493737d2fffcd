/** The two ways in: some paths, or one open file. Find inputs, work out how each is delivered, render, judge, review. */
import { basename } from 'node:path';
import { startOfFile } from '../core/text/location';
import { reasonOf } from '../host/errors';
import { Cancelled, type Task } from '../host/task';
import { NOTHING, type Analysis } from '../rules/analysis';
import { finding, type Finding } from '../rules/finding';
import { INVALID_CONFIG } from '../rules/invalid-config';
import { unreadable } from '../rules/unreadable';
import { CONFIG_FILE, ConfigError } from '../settings/read';
import type { Delivery } from './delivery';
import { guarded } from './failures';
import { judgeAll, withoutSilenced } from './judging';
import type { Project } from './project';
import { renderAll } from './render';
import { select, type Selection } from './select';

/** Before any object of `selection` is judged, learns how it is delivered. */
export async function prepare(project: Project, selection: Selection, task: Task, failures: Finding[]): Promise<void> {
  await guarded(selection.roots[0] ?? '', () => project.deliveries.findFor(selection, task), failures);
}

async function findInputs(
  project: Project,
  { roots, files }: Selection,
  task: Task,
  failures: Finding[],
): Promise<Delivery[]> {
  const deliveries: (readonly Delivery[])[] = [];
  let unclaimed = files;
  for (const source of project.sources) {
    const found = await guarded(
      roots[0] ?? '',
      () => source.find(project, { roots, files: unclaimed }, task),
      failures,
    );
    if (!found) continue;
    deliveries.push(found.deliveries);
    failures.push(...(found.findings ?? []));
    unclaimed = unclaimed.filter((file) => !found.claimed.has(file));
  }
  return deliveries.flat();
}

async function review(
  project: Project,
  analysis: Analysis,
  task: Task,
  failures: Finding[],
  root: string,
  openFile?: string,
): Promise<Analysis> {
  // Each failure joins the analysis before the next review, so that the last one sees them all.
  const settle = (next: Analysis): Analysis =>
    withoutSilenced(project, { ...next, findings: [...failures.splice(0), ...next.findings] });
  let reviewed = settle({ ...analysis, reports: analysis.reports.filter(({ policy }) => !policy.isLeftOut) });
  for (const feature of project.features) {
    const next = (await guarded(root, () => feature.review?.(project, reviewed, task, openFile), failures)) ?? reviewed;
    if (next !== reviewed || failures.length > 0) reviewed = settle(next);
  }
  return reviewed;
}

/** `roots` are absolute, and not empty. Throws a `ConfigError`, an `InputError` or `Cancelled`. */
export async function analysePaths(project: Project, roots: readonly string[], task: Task): Promise<Analysis> {
  project.refresh();
  const { findings: failures, ...selection } = await select(project, roots, task);
  return project.files.keepingManifests(selection.files, async () => {
    await prepare(project, selection, task, failures);
    const deliveries = await findInputs(project, selection, task, failures);
    const delivered = await renderAll(project, selection, deliveries, task, failures);
    const analysis = await judgeAll(project, selection, delivered, task, failures);
    return review(project, analysis, task, failures, roots[0] ?? '');
  });
}

async function analyseBySource(project: Project, file: string, task: Task, failures: Finding[]): Promise<Analysis> {
  for (const source of project.sources) {
    const analysis = await guarded(file, () => source.analyseOpenFile(project, file, task), failures);
    if (analysis) return analysis;
  }
  return NOTHING;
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
  if (location.file === file) return finding(INVALID_CONFIG, { message, location });
  return finding(INVALID_CONFIG, {
    message: `Not measured, since ${basename(location.file)} has an error: ${message}`,
    location: startOfFile(file),
    related: [{ location, message }],
  });
}

/** Throws only `Cancelled`. */
export async function analyseOpenFile(project: Project, file: string, task: Task): Promise<Analysis> {
  project.refresh();
  const failures: Finding[] = [];
  try {
    if (basename(file) === CONFIG_FILE) project.configs.parse(file, project.files.read(file));
    if (isIgnored(project, file)) return NOTHING;
    await guarded(file, () => project.deliveries.followEditor(file), failures);
    return await review(project, await analyseBySource(project, file, task, failures), task, failures, file, file);
  } catch (error) {
    if (error instanceof Cancelled) throw error;
    const location = startOfFile(file);
    const refusal =
      error instanceof ConfigError ? invalidConfig(error, file) : unreadable({ location, message: reasonOf(error) });
    return { ...NOTHING, findings: [refusal] };
  }
}

/** Whether a keystroke in `changed` can alter the analysis of `other`. Saving a file outdates all others anyway. */
export function affects(project: Project, changed: string, other: string): boolean {
  return (
    basename(changed) === CONFIG_FILE ||
    [changed, other].some((file) => project.deliveries.declaresIn(file)) ||
    project.deployers.some((deployer) => deployer.infersFrom?.(changed)) ||
    project.sources.some((source) => source.affects?.(changed, other))
  );
}
