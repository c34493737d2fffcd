/** Entries for what a checkout cannot give, and for test data. Broken input that may be deployed gets none. */
import { basename, dirname } from 'node:path';
import { groupBy } from '../../core/model/group-by';
import { formatList } from '../../core/text/format';
import { foldersUpFrom, isInside } from '../../host/files';
import { namesIn } from '../../host/listing';
import { allFindings, type Analysis } from '../../rules/analysis';
import { fails } from '../check/verdict';
import { canBeExcused } from '../leniency/unmeasured';
import type { Evidence } from './commands';
import { globOf, type Entry } from './entries';
import { fileOf, type Repository } from './repository';

const FIXTURES = /^(?:_*fixtures?_*|test[-_]?(?:data|files|cases|fixtures)|golden|__snapshots__)$/i;
const TESTS = /^(?:tests?|e2e)$/i;
/** `test` may also be the name of an environment, but not beside these. */
const PROJECT_FILE =
  /^(?:go\.mod|Chart\.yaml|package\.json|Cargo\.toml|pyproject\.toml|pom\.xml|build\.gradle.*)$|\.go$/;
const MOST_FILES = 3;

export function unmeasuredEntries(analysis: Analysis): Entry[] {
  const excusable = allFindings(analysis).filter((each) => canBeExcused(each) && fails(each));
  const counts = [...groupBy(excusable, ({ reason }) => reason)].map(
    ([reason, all]) => `${reason} (${new Set(all.map(({ location }) => location.file)).size})`,
  );
  const reason = `A checkout alone cannot give some inputs: ${formatList(counts)}. Broken input still fails.`;
  return counts.length > 0 ? [{ key: 'unmeasured', isItem: false, value: 'warn', reason }] : [];
}

function testFolderOf(top: string, file: string): string | undefined {
  const holdsTests = (folder: string): boolean =>
    FIXTURES.test(basename(folder)) ||
    (TESTS.test(basename(folder)) && (namesIn(dirname(folder))?.files ?? []).some((name) => PROJECT_FILE.test(name)));
  return foldersUpFrom(dirname(file))
    .filter((folder) => folder !== top && isInside(top, folder))
    .findLast(holdsTests);
}

/** The failing files among tests, where nothing deploys them. */
export function ignoreEntries(
  { project, top }: Repository,
  analysis: Analysis,
  evidence: readonly Evidence[],
): Entry[] {
  const isDelivered = (file: string): boolean =>
    (['manifest', 'kustomize', 'helm'] as const).some(
      (kind) => project.deliveries.survey?.index.covering(file, kind).length,
    );
  const isDeployed = (file: string): boolean => evidence.some((each) => each.names(file)) || isDelivered(file);
  const failing = new Set([
    ...allFindings(analysis)
      .filter(({ severity, reason }) => severity === 'error' && !reason)
      .map(({ location }) => location.file),
    ...analysis.reports.filter(({ meter }) => meter.level === 'error').map(fileOf),
  ]);
  // A chart's templates/tests are installed with it, and so is what a build from outside takes in.
  const builtInto = (folder: string, file: string): boolean =>
    analysis.reports.some(
      (report) => fileOf(report) === file && report.object.builtFrom && !isInside(folder, report.object.builtFrom),
    );
  return [...groupBy(failing, (file) => testFolderOf(top, file))].flatMap(([folder, all]) => {
    if (folder === undefined) return [];
    const isUsed = (file: string): boolean => isDeployed(file) || builtInto(folder, file);
    const files = all.filter((file) => !isUsed(file));
    const others = analysis.reports.map(fileOf).filter((file) => isInside(folder, file));
    const isWhole = files.length > MOST_FILES && ![...all, ...others].some(isUsed);
    const reason = 'Test data that would fail a check. No kubectl command, Application or Kustomization names it.';
    return (isWhole ? [globOf(top, folder, true)] : files.map((file) => globOf(top, file))).map((value) => ({
      key: 'ignore',
      isItem: true,
      value,
      reason,
    }));
  });
}
