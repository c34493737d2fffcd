/** `ignore` entries for failing files among tests, manuals, scripts and archives, where nothing deploys them. */
import { basename, dirname } from 'node:path';
import { groupBy } from '../../core/model/group-by';
import { foldersUpFrom, isInside } from '../../host/files';
import { namesIn } from '../../host/listing';
import { allFindings, type Analysis } from '../../rules/analysis';
import type { Evidence } from './commands';
import { globOf, type Entry } from './entries';
import { fileOf, type Repository } from './repository';

/** A kind of folder whose files are not for a cluster. */
interface Aside {
  readonly title: string;
  holds(folder: string): boolean;
  /** It may hold the very manifests that users install, so an oversize one stays a failure. */
  readonly mayShip?: boolean;
}

const FIXTURES = /^(?:_*fixtures?_*|test[-_]?(?:data|files|cases|fixtures)|golden|__snapshots__)$/i;
const TESTS = /^(?:tests?|e2e)$/i;
/** `test` may also be the name of an environment, but not beside these. */
const PROJECT_FILE =
  /^(?:go\.mod|Chart\.yaml|package\.json|Cargo\.toml|pyproject\.toml|pom\.xml|build\.gradle.*)$|\.go$/;
const MOST_FILES = 3;

const ASIDES: readonly Aside[] = [
  {
    title: 'Test data',
    holds: (folder) =>
      FIXTURES.test(basename(folder)) ||
      (TESTS.test(basename(folder)) && (namesIn(dirname(folder))?.files ?? []).some((name) => PROJECT_FILE.test(name))),
  },
  { title: 'An archive', holds: (folder) => /^(?:[._]archived?|archived|[._]?attic)$/i.test(basename(folder)) },
  { title: 'Documentation', holds: (folder) => /^(?:docs?|documentation)$/i.test(basename(folder)), mayShip: true },
  { title: "A script's input", holds: (folder) => basename(folder) === 'hack', mayShip: true },
];

function asideOf(folder: string): Aside | undefined {
  return ASIDES.find((aside) => aside.holds(folder));
}

/** The outermost. */
function folderAsideOf(top: string, file: string): string | undefined {
  return foldersUpFrom(dirname(file))
    .filter((folder) => folder !== top && isInside(top, folder))
    .findLast(asideOf);
}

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
  const errors = allFindings(analysis).filter(({ severity, reason }) => severity === 'error' && !reason);
  const oversize = new Set(analysis.reports.filter(({ meter }) => meter.level === 'error').map(fileOf));
  const failing = new Set([...errors.map(({ location }) => location.file), ...oversize]);
  // A chart's templates/tests are installed with it, and so is what a build from outside takes in.
  const builtInto = (folder: string, file: string): boolean =>
    analysis.reports.some(
      (report) => fileOf(report) === file && report.object.builtFrom && !isInside(folder, report.object.builtFrom),
    );
  return [...groupBy(failing, (file) => folderAsideOf(top, file))].flatMap(([folder, all]) => {
    const aside = folder === undefined ? undefined : asideOf(folder);
    if (folder === undefined || !aside) return [];
    const isUsed = (file: string): boolean => isDeployed(file) || builtInto(folder, file);
    const files = all.filter((file) => !isUsed(file) && !(aside.mayShip && oversize.has(file)));
    const others = analysis.reports.map(fileOf).filter((file) => isInside(folder, file));
    const isWhole = !aside.mayShip && files.length > MOST_FILES && ![...all, ...others].some(isUsed);
    const reason = `${aside.title} that would fail a check. No kubectl command, Application or Kustomization names it.`;
    return (isWhole ? [globOf(top, folder, true)] : files.map((file) => globOf(top, file))).map((value) => ({
      key: 'ignore',
      isItem: true,
      value,
      reason,
    }));
  });
}
