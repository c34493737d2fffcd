import { duplicatesOf } from '../../core/measure/duplicates';
import { nameOf } from '../../core/measure/fields';
import { APPLY_MODES } from '../../core/measure/limits';
import { nearVersionsOf } from '../../core/measure/repeats';
import { labelOf } from '../../core/model/identity';
import type { SourceObject } from '../../core/model/source';
import { summarizeMode } from '../../report/summary';
import { caveatOf, certaintyOf } from '../../rules/certainty';
import { describeRepeat, leadingRepeats } from '../../rules/duplicate-subtree';
import type { Report } from '../../rules/judge';
import { describeNearVersions } from '../../rules/versions-nearly-identical';
import { applySourceSentence } from '../../rules/wording';
import { escapeTerminal } from '../../core/text/escape';
import { formatBytes, formatCount, formatPercent } from '../../core/text/format';
import { figure, legendFor } from '../figures';
import { displayLocation, paint, paragraph, table } from '../terminal';
import { fieldTree, type FieldTree } from './tree';

const MOST_COPIES = 4;

const headings = (...names: string[]): string[] => names.map((name) => paint('bold', name));

function modeTable(report: Report): string[] {
  const rows = APPLY_MODES.map((mode) => {
    const { outcome, limit, requestBytes, storedBytes, certainty } = summarizeMode(report, mode);
    const use = `${limit.name}: ${figure(limit.used, certaintyOf(report, limit.name))} of ${formatCount(limit.bytes)} (${formatPercent(limit.used, limit.bytes)})`;
    return [
      mode,
      figure(requestBytes, certaintyOf(report, 'request')),
      figure(storedBytes, certainty),
      paint(outcome === 'ok' ? 'green' : 'red', outcome),
      use,
    ];
  });
  const lines = table([headings('MODE', 'REQUEST', 'STORED', 'OUTCOME', 'LIMIT'), ...rows], [1, 2]);
  const notes = [applySourceSentence(report), ...legendFor(lines), caveatOf(report) ?? []].flat();
  return [...lines, ...notes.map((note) => paint('dim', escapeTerminal(note)))];
}

function fieldRows(fields: readonly FieldTree[], total: number, stem: string | undefined): string[][] {
  return fields.flatMap((field, index) => {
    const isLast = index === fields.length - 1;
    const branch = stem === undefined ? '' : stem + (isLast ? '└─ ' : '├─ ');
    const notes = [field.typeName, field.copies > 1 ? `×${field.copies}` : undefined]
      .filter((note) => note !== undefined)
      .map((note) => `  ${paint('cyan', note)}`);
    const text = field.descriptionBytes === undefined ? '' : formatPercent(field.descriptionBytes, field.bytes);
    const row = [
      formatCount(field.bytes),
      formatPercent(field.bytes, total),
      text,
      paint('dim', branch) + escapeTerminal(field.label) + notes.join(''),
    ];
    return [row, ...fieldRows(field.fields, total, stem === undefined ? '' : stem + (isLast ? '   ' : '│  '))];
  });
}

function duplicateLines(source: SourceObject): string[] {
  const object = source.value;
  const repeats = leadingRepeats(source).flatMap((repeat) => {
    const places = repeat.copies.slice(0, MOST_COPIES).map((copy) => escapeTerminal(nameOf(copy)));
    const more = repeat.count > places.length ? [`and ${repeat.count - places.length} more`] : [];
    return [
      paragraph(escapeTerminal(describeRepeat(repeat)), '  '),
      ...[...places, ...more].map((place) => paint('dim', `    ${place}`)),
    ];
  });
  const near = nearVersionsOf(object);
  const lines = [...repeats, ...(near ? [paragraph(`${escapeTerminal(describeNearVersions(near))}.`, '  ')] : [])];
  return lines.length > 0
    ? [`${paint('bold', 'Duplicates')}: ${formatBytes(duplicatesOf(object).repeatedBytes)} are exact repeats`, ...lines]
    : [];
}

export function explanationText(report: Report, depth: number | undefined): string {
  const { value, origin, certainty } = report.object;
  const title = `${paint('bold', escapeTerminal(labelOf(value)))}  ${escapeTerminal(displayLocation(origin.extent))}  ${figure(value.bytes, certainty)} bytes of JSON`;
  const fields = table(
    [headings('BYTES', 'SHARE', 'TEXT', 'FIELD'), ...fieldRows(fieldTree(value, depth), value.bytes, undefined)],
    [0, 1, 2],
  );
  return [[title], modeTable(report), fields, duplicateLines(report.object)]
    .filter((lines) => lines.length > 0)
    .map((lines) => lines.join('\n'))
    .join('\n\n');
}
