/** What `check` and `explain` look at. */
import { InputError } from '../../host/errors';
import type { Task } from '../../host/task';
import type { Analysis } from '../../rules/analysis';
import type { Report } from '../../rules/judge';
import { matchesObject } from '../../settings/settings';
import { analysePaths } from '../analyse';
import type { Project } from '../project';

export interface Scope {
  readonly paths: readonly string[];
  /** Only the objects that match this `KIND/NAME`. */
  readonly object?: string;
}

export function chosenReports({ reports }: Analysis, { object: pattern }: Scope): readonly Report[] {
  return pattern === undefined ? reports : reports.filter(({ object }) => matchesObject(pattern, object.value));
}

/** What could not be measured stays in, since it may be the chosen object. */
export async function analyseScope(project: Project, scope: Scope, task: Task): Promise<Analysis> {
  const analysis = await analysePaths(project, scope.paths, task);
  if (scope.object === undefined) return analysis;
  const reports = chosenReports(analysis, scope);
  const findings = analysis.findings.filter(({ unmeasured }) => unmeasured);
  if (reports.length === 0 && findings.length === 0)
    throw new InputError(
      `No object matches --object ${scope.object}. It takes KIND/NAME, such as ConfigMap/dashboards.`,
    );
  return { reports, findings, releases: [] };
}
