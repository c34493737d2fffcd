import { shareOf } from '../../engine/measure/limits';
import { labelOf } from '../../engine/model/identity';
import { allFindings, type Analysis, type Release } from '../../engine/rules/analysis';
import type { Report } from '../../engine/rules/judge';
import { escapeTerminal } from '../../engine/text/escape';
import { formatCount, formatList, formatPercent } from '../../engine/text/format';
import { LEVEL_STYLES, figure, legendFor } from '../figures';
import { findingText } from '../findings';
import { displayPath, paint, table } from '../terminal';

/** Objects that are fine are listed up to this many rows, fullest first. */
const USUAL_ROWS = 10;
const HEADINGS = ['USED', 'BYTES', 'LIMIT', 'APPLY', 'OBJECT', 'FILE'];

function objectRow({ object, meter: { level, limit, certainty, mode } }: Report): string[] {
  const { file, range } = object.origin.extent;
  const label = labelOf(object.value).replace(/^CustomResourceDefinition\//, 'CRD/');
  const cells = [figure(limit.used, certainty), limit.name, mode, label, `${displayPath(file)}:${range.start.line + 1}`];
  return [paint(LEVEL_STYLES[level], formatPercent(limit.used, limit.bytes)), ...cells.map(escapeTerminal)];
}

function releaseRow({ chart, limit, level }: Release): string[] {
  return [paint(LEVEL_STYLES[level], formatPercent(limit.used, limit.bytes)), figure(limit.used, 'estimate'), limit.name, 'helm', 'Helm release', escapeTerminal(displayPath(chart))];
}

function sizeTable({ reports, releases }: Analysis, listsAll: boolean): string[] {
  const fullestFirst = reports.toSorted((a, b) => shareOf(b.meter.limit) - shareOf(a.meter.limit));
  const shown = fullestFirst.filter(({ meter }, index) => listsAll || index < USUAL_ROWS || meter.level !== 'ok');
  const lines = table([HEADINGS.map((heading) => paint('bold', heading)), ...releases.map(releaseRow), ...shown.map(objectRow)], [0, 1]);
  const rest = reports.length > shown.length ? [`and ${formatCount(reports.length - shown.length)} smaller objects; --all lists them`] : [];
  const sources = [...new Set(shown.map(({ policy }) => policy.applySource))];
  const notes = [...rest, ...legendFor(lines), ...(sources.length > 0 ? [`Apply mode from ${escapeTerminal(formatList(sources))}.`] : [])];
  return [...lines, ...notes.map((note) => paint('dim', note))];
}

function counted(count: number, noun: string): string {
  return `${formatCount(count)} ${noun}${count === 1 ? '' : 's'}`;
}

function verdict(analysis: Analysis): string {
  const findings = allFindings(analysis);
  const unmeasured = findings.filter((finding) => finding.unmeasured).length;
  const [errors = 0, warnings = 0] = ['error', 'warning'].map((severity) => findings.filter((finding) => finding.severity === severity && !finding.unmeasured).length);
  if (analysis.reports.length + analysis.releases.length + findings.length === 0) return 'No Kubernetes objects were found.';
  const problems = [errors > 0 && counted(errors, 'error'), warnings > 0 && counted(warnings, 'warning'), unmeasured > 0 && `${counted(unmeasured, 'input')} not measured`].filter((part) => part !== false);
  return `${counted(analysis.reports.length, 'object')}: ${problems.length > 0 ? problems.join(', ') : 'no problems'}.`;
}

export function analysisText(analysis: Analysis, listsAll: boolean): string {
  const sizes = analysis.reports.length + analysis.releases.length > 0 ? [sizeTable(analysis, listsAll).join('\n')] : [];
  return [...allFindings(analysis).map(findingText), ...sizes, verdict(analysis)].join('\n\n');
}
