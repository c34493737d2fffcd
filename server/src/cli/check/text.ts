import { escapeTerminal } from '../../core/text/escape';
import { formatCount, formatList, formatPercent } from '../../core/text/format';
import type { CheckSummary } from '../../index';
import { LEVEL_STYLES, figure, legendFor, tableLines } from '../figures';
import { findingText } from '../findings';
import { displayPath, paint, table } from '../terminal';
import { baseNotes, describeCause, growthCell, placeOf, roomCell, verdict } from './wording';

const bold = (headings: readonly string[]): string[] => headings.map((heading) => paint('bold', heading));

function sizeTable(summary: CheckSummary): string[] {
  const { rows, hidden } = summary;
  if (rows.length === 0) return [];
  const cells = rows.map((row) => [
    paint(LEVEL_STYLES[row.level], formatPercent(row.limit.used, row.limit.bytes)),
    ...[figure(row.limit.used, row.certainty), row.limit.name, row.mode, row.label, placeOf(row)].map(escapeTerminal),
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

function releaseFiles(summary: CheckSummary): string[][] {
  return summary.releaseFiles.map(({ chart, files }) => [
    paint('bold', `The heaviest files in a release of ${escapeTerminal(displayPath(chart))}`),
    ...table(files.map(({ file, share }) => [`  ${escapeTerminal(file)}`, share])),
  ]);
}

function growthTable({ base, growthRows: rows }: CheckSummary): string[] {
  if (!base) return [];
  const since = escapeTerminal(`${base.ref} (${base.commit.slice(0, 7)})`);
  const cells = rows.map((row) => {
    const { growth, certainty, label } = row;
    const { used, name } = growth.limit;
    return [growthCell(growth), figure(used, certainty), roomCell(growth), name, label, placeOf(row)].map(
      escapeTerminal,
    );
  });
  const lines = table([bold(['GROWTH', 'BYTES', 'ROOM', 'LIMIT', 'OBJECT', 'FILE']), ...cells], [0, 1, 2]);
  const causes = [[], ...rows.map(({ growth }) => growth.fields)];
  const withCauses = lines.flatMap((line, index) => [
    line,
    ...(causes[index] ?? []).map((cause) => paint('dim', `    ${escapeTerminal(describeCause(cause))}`)),
  ]);
  return [
    ...(rows.length > 0 ? [`Since ${since}:`, ...withCauses] : [`No object has grown or shrunk since ${since}.`]),
    ...baseNotes(base).map(escapeTerminal),
  ];
}

export function textReport(summary: CheckSummary): string {
  const tables = [
    sizeTable(summary),
    ...releaseFiles(summary),
    growthTable(summary),
    ...summary.tables.map(tableLines),
  ].filter((lines) => lines.length > 0);
  return [...summary.findings.map(findingText), ...tables.map((lines) => lines.join('\n')), verdict(summary)].join(
    '\n\n',
  );
}
