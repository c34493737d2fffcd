import { counted, valuesSentences, type Outlook } from '../../deployers/argocd/forecast/outlook';
import { remediesFor, type Remedy } from '../../deployers/argocd/forecast/remedies';
import type { Figures } from '../../deployers/argocd/forecast/figures';
import { identityOf } from '../../core/model/identity';
import type { Certainty, SourceObject } from '../../core/model/source';
import type { Finding } from '../../rules/finding';
import { escapeTerminal } from '../../core/text/escape';
import { formatCount, formatPercent, formatSize } from '../../core/text/format';
import { LEVEL_STYLES, figure, legendFor } from '../figures';
import { findingText } from '../findings';
import { displayPath, paint, table } from '../terminal';

const USUAL_ROWS = 10;

export interface Row {
  readonly owner: SourceObject;
  readonly outlook: Outlook;
  readonly gzip: Remedy;
}

export interface FleetForecast {
  readonly rows: readonly Row[];
  readonly findings: readonly Finding[];
  readonly argocdVersion: string;
  readonly totalBytes: number;
  readonly totalGzipStatusBytes: number;
  readonly budgetBytes: number;
  /** Something was not forecast, and counts without its resources. */
  readonly isLowerBound: boolean;
}

const headings = (...names: string[]): string[] => names.map((name) => paint('bold', name));
const nameOf = ({ application }: Outlook): string => escapeTerminal(identityOf(application).name);

function cells({ level, limit, storedBytes, maxResources }: Figures, certainty: Certainty): string[] {
  const share = paint(
    LEVEL_STYLES[level],
    (certainty === 'at-least' ? '≥' : '') + formatPercent(limit.used, limit.bytes),
  );
  return [share, figure(storedBytes, certainty), maxResources === undefined ? '-' : figure(maxResources, 'estimate')];
}

function applicationRow({ owner, outlook }: Row): string[] {
  const { reason, grown, figures } = outlook;
  const { file, range } = owner.origin.extent;
  const [share, stored, fit] = cells(
    figures,
    reason !== undefined ? 'at-least' : grown.isExport ? 'exact' : 'estimate',
  );
  const basis = reason !== undefined ? 'not forecast' : grown.isExport ? 'export' : 'forecast';
  return [
    share!,
    stored!,
    reason === undefined ? formatCount(grown.lists.count) : '?',
    fit!,
    basis,
    nameOf(outlook),
    escapeTerminal(`${displayPath(file)}:${range.start.line + 1}`),
  ];
}

function remedyTable({ outlook, gzip }: Row): string {
  const rows = [...remediesFor(outlook.grown, outlook.terms), gzip].map(({ figures, description }) => [
    ...cells(figures, 'estimate'),
    description,
  ]);
  const lines = table([headings('USED', 'STORED', 'FIT', 'WITH'), ...rows], [0, 1, 2]).map((line) => `  ${line}`);
  return [[`What would shrink ${nameOf(outlook)}?`, ...valuesSentences(outlook)].join(' '), ...lines].join('\n');
}

function fleetSentence({
  rows,
  totalBytes,
  totalGzipStatusBytes,
  budgetBytes,
  isLowerBound,
  argocdVersion,
}: FleetForecast): string {
  const share = (bytes: number): string =>
    `${isLowerBound ? 'at least' : 'about'} ${formatSize(bytes)} (${formatPercent(bytes, budgetBytes)})`;
  const verdict = totalBytes > budgetBytes ? paint('red', ' That is over the budget.') : '';
  return `${counted(rows.length, 'Application')} under Argo CD ${argocdVersion}: ${share(totalBytes)} of the ${formatSize(budgetBytes)} budget for the type.${verdict}\nWith status lists as gzip and base64, which Argo CD has not built: ${share(totalGzipStatusBytes)}.`;
}

export function forecastText(fleet: FleetForecast, listsAll: boolean): string {
  const fullestFirst = fleet.rows.toSorted((a, b) => b.outlook.figures.limit.used - a.outlook.figures.limit.used);
  const shown = fullestFirst.filter(
    ({ outlook }, index) => listsAll || index < USUAL_ROWS || outlook.figures.level !== 'ok',
  );
  const lines = table(
    [headings('USED', 'STORED', 'RESOURCES', 'FIT', 'BASIS', 'APPLICATION', 'FILE'), ...shown.map(applicationRow)],
    [0, 1, 2, 3],
  );
  const rest =
    fullestFirst.length > shown.length
      ? [`and ${formatCount(fullestFirst.length - shown.length)} smaller ones; --all lists them`]
      : [];
  const notes = [
    ...rest,
    ...legendFor(lines),
    'USED is of the etcd limit. FIT is how many such resources would fit.',
  ].map((note) => paint('dim', note));
  const detailed = shown
    .filter(({ outlook }) => outlook.reason === undefined)
    .filter(({ outlook }, index) => listsAll || index === 0 || outlook.figures.level !== 'ok');
  const sizes =
    shown.length > 0
      ? [[...lines, ...notes].join('\n'), ...detailed.map(remedyTable), fleetSentence(fleet)]
      : ['No Application was forecast.'];
  return [...fleet.findings.map(findingText), ...sizes].join('\n\n');
}
