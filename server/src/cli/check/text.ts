import { describeShare, isChartRelease } from '../../sources/helm/model/release';
import { allFindings } from '../../rules/analysis';
import { escapeTerminal } from '../../core/text/escape';
import { formatCount, formatList, formatPercent } from '../../core/text/format';
import { LEVEL_STYLES, figure, legendFor } from '../figures';
import { findingText } from '../findings';
import { displayPath, paint, table } from '../terminal';
import { baseNotes, describeCause, growthCell, growthRows, roomCell, sizeRows, verdict, type Outcome } from './rows';

const LISTED_FILES = 5;

const bold = (headings: readonly string[]): string[] => headings.map((heading) => paint('bold', heading));

function sizeTable(outcome: Outcome): string[] {
  const { rows, hidden } = sizeRows(outcome);
  if (rows.length === 0) return [];
  const cells = rows.map(({ level, limit, certainty, mode, label, place }) => [
    paint(LEVEL_STYLES[level], formatPercent(limit.used, limit.bytes)),
    ...[figure(limit.used, certainty), limit.name, mode, label, place].map(escapeTerminal),
  ]);
  const lines = table([bold(['USED', 'BYTES', 'LIMIT', 'APPLY', 'OBJECT', 'FILE']), ...cells], [0, 1]);
  const rest = hidden > 0 ? [`and ${formatCount(hidden)} more objects; --all lists them`] : [];
  const sources = [...new Set(rows.flatMap(({ applySource }) => applySource ?? []))];
  const notes = [
    ...rest,
    ...legendFor(lines),
    ...(sources.length > 0 ? [`Apply mode from ${escapeTerminal(formatList(sources))}.`] : []),
  ];
  return [...lines, ...notes.map((note) => paint('dim', note))];
}

/** Where there is one chart. A release that has a finding lists its files there. */
function releaseFiles({ analysis: { releases }, listsAll }: Outcome): string[][] {
  return releases
    .filter(isChartRelease)
    .filter(({ level }) => listsAll || (releases.length === 1 && level === 'ok'))
    .map(({ chart, files, secretBytes }) => [
      paint('bold', `The heaviest files in a release of ${escapeTerminal(displayPath(chart))}`),
      ...table(
        files
          .slice(0, LISTED_FILES)
          .map((share) => [`  ${escapeTerminal(share.file)}`, describeShare(share, secretBytes)]),
      ),
    ]);
}

function growthTable({ comparison }: Outcome): string[] {
  if (!comparison) return [];
  const rows = growthRows(comparison);
  const since = escapeTerminal(`${comparison.ref} (${comparison.commit.slice(0, 7)})`);
  const cells = rows.map(({ growth, certainty, label, place }) =>
    [growthCell(growth), figure(growth.limit.used, certainty), roomCell(growth), growth.limit.name, label, place].map(
      escapeTerminal,
    ),
  );
  const [heading, ...lines] = table(
    [bold(['GROWTH', 'BYTES', 'ROOM', 'LIMIT', 'OBJECT', 'FILE']), ...cells],
    [0, 1, 2],
  );
  const withCauses = lines.flatMap((line, index) => [
    line,
    ...rows[index]!.growth.fields.map((cause) => paint('dim', `    ${escapeTerminal(describeCause(cause))}`)),
  ]);
  return [
    ...(rows.length > 0
      ? [`Since ${since}:`, heading!, ...withCauses]
      : [`No object has grown or shrunk since ${since}.`]),
    ...baseNotes(comparison).map(escapeTerminal),
  ];
}

export function textReport(outcome: Outcome): string {
  const tables = [sizeTable(outcome), ...releaseFiles(outcome), growthTable(outcome)].filter(
    (lines) => lines.length > 0,
  );
  return [
    ...allFindings(outcome.analysis).map(findingText),
    ...tables.map((lines) => lines.join('\n')),
    verdict(outcome.analysis),
  ].join('\n\n');
}
