/** For a pull request comment or a job summary. */
import { allFindings } from '../../rules/analysis';
import type { Finding } from '../../rules/finding';
import { escapeMarkdown } from '../../core/text/escape';
import { formatCount, formatPercent } from '../../core/text/format';
import { figure, legendFor } from '../figures';
import { displayLocation } from '../terminal';
import { baseNotes, describeCause, growthCell, growthRows, roomCell, sizeRows, verdict, type Outcome } from './rows';

/** GitHub takes 65,536 characters in a comment. */
const MAX_ITEMS = 25;
const MAX_CAUSES = 3;

function tableOf(headings: readonly string[], figures: number, rows: readonly (readonly string[])[]): string[] {
  const line = (cells: readonly string[]): string => `| ${cells.join(' | ')} |`;
  return rows.length === 0
    ? []
    : [
        line(headings),
        line(headings.map((_, column) => (column < figures ? '--:' : '---'))),
        ...rows.map((cells) => line(cells.map(escapeMarkdown))),
      ];
}

function capped<Item>(
  items: readonly Item[],
  { listsAll }: Outcome,
  show: (shown: readonly Item[]) => string[],
  hidden = 0,
): string[] {
  const shown = listsAll ? items : items.slice(0, MAX_ITEMS);
  const rest = items.length - shown.length + hidden;
  return [...show(shown), ...(rest > 0 ? ['', `And ${formatCount(rest)} more; \`--all\` lists them.`] : [])];
}

function findingItem({ severity, code, location, message, related = [] }: Finding): string[] {
  const details = related
    .slice(0, MAX_CAUSES + 2)
    .map((entry) => `  - At ${escapeMarkdown(`${displayLocation(entry.location)}: ${entry.message}`)}`);
  return [
    `- **${severity}** \`${code.name}\` at ${escapeMarkdown(`${displayLocation(location)}: ${message}`)}`,
    ...details,
  ];
}

function problems(outcome: Outcome): string[] {
  const findings = ['error', 'warning'].flatMap((wanted) =>
    allFindings(outcome.analysis).filter(({ severity }) => severity === wanted),
  );
  return capped(findings, outcome, (shown) => shown.flatMap(findingItem));
}

function growth(outcome: Outcome): string[] {
  const { comparison } = outcome;
  if (!comparison) return [];
  const rows = growthRows(comparison).map((row) => {
    const causes = row.growth.fields.slice(0, MAX_CAUSES).map(describeCause).join('; ');
    return [
      growthCell(row.growth),
      figure(row.growth.limit.used, row.certainty),
      roomCell(row.growth),
      row.growth.limit.name,
      row.label,
      row.place,
      causes,
    ];
  });
  const changes =
    rows.length === 0
      ? ['No object has grown or shrunk.']
      : capped(rows, outcome, (shown) =>
          tableOf(['Growth', 'Bytes', 'Room', 'Limit', 'Object', 'File', 'Caused by'], 3, shown),
        );
  const notes = capped(baseNotes(comparison), outcome, (shown) => shown.map((note) => `- ${escapeMarkdown(note)}`));
  return [`### Since ${escapeMarkdown(comparison.ref)}`, '', ...changes, ...(notes.length > 0 ? ['', ...notes] : [])];
}

function sizes(outcome: Outcome): string[] {
  const { rows, hidden } = sizeRows(outcome);
  const cells = rows.map(({ limit, certainty, mode, label, place }) => [
    formatPercent(limit.used, limit.bytes),
    figure(limit.used, certainty),
    limit.name,
    mode,
    label,
    place,
  ]);
  const lines = capped(
    cells,
    outcome,
    (shown) => tableOf(['Used', 'Bytes', 'Limit', 'Apply', 'Object', 'File'], 2, shown),
    hidden,
  );
  return rows.length === 0
    ? []
    : ['### Fullest', '', ...lines, ...legendFor(lines).flatMap((legend) => ['', escapeMarkdown(legend)])];
}

export function markdownReport(outcome: Outcome): string {
  const sections = [[`## kubefit: ${verdict(outcome.analysis)}`], problems(outcome), growth(outcome), sizes(outcome)];
  return sections
    .filter((lines) => lines.length > 0)
    .map((lines) => lines.join('\n'))
    .join('\n\n');
}
