/** Objects and releases as the rows that every format for people is made of. */
import { dirname } from 'node:path';
import { shareOf } from '../../core/measure/limits';
import { labelOf } from '../../core/model/identity';
import type { Certainty } from '../../core/model/source';
import type { Cause, Growth } from '../../report/growth';
import { allFindings, type Analysis, type Release } from '../../rules/analysis';
import type { Report } from '../../rules/judge';
import type { Meter } from '../../rules/subject';
import { formatBytes, formatCount } from '../../core/text/format';
import { startOfFile, type Location } from '../../core/text/location';
import type { Comparison } from '../../workspace/base/compare';
import { groupsOf } from '../../workspace/copies/group';
import { chartFileOf } from '../../sources/helm/locate';
import { displayPath } from '../terminal';

/** Objects that are fine are listed up to this many rows, fullest first. */
const USUAL_ROWS = 10;

export interface Outcome {
  readonly analysis: Analysis;
  /** With `--base`. */
  readonly comparison?: Comparison;
  readonly listsAll: boolean;
}

/** Its texts come from the user's files, and are yet to be escaped. */
export interface Row {
  readonly label: string;
  readonly place: string;
  readonly location: Location;
  readonly level: Meter['level'];
  readonly limit: Release['limit'];
  readonly certainty: Certainty;
  readonly mode: string;
  readonly applySource?: string;
}

export interface GrowthRow extends Row {
  readonly growth: Growth;
}

function objectRow({ object, meter, policy }: Report): Row {
  const { file, range } = object.origin.extent;
  const built =
    object.source === 'kustomize' && object.builtFrom !== undefined && object.builtFrom !== file
      ? ` via ${displayPath(dirname(object.builtFrom))}`
      : '';
  const label = labelOf(object.value).replace(/^CustomResourceDefinition\//, 'CRD/');
  return {
    ...meter,
    label,
    place: `${displayPath(file)}:${range.start.line + 1}${built}`,
    location: object.origin.headline,
    applySource: policy.applySource,
  };
}

function releaseRow({ chart, limit, level }: Release): Row {
  return {
    label: 'Helm release',
    place: displayPath(chart),
    location: startOfFile(chartFileOf(chart)),
    level,
    limit,
    certainty: 'estimate',
    mode: 'helm',
  };
}

const fullestFirst = (rows: readonly Row[]): Row[] => rows.toSorted((a, b) => shareOf(b.limit) - shareOf(a.limit));

/** Every release, and the fullest objects, each standing for its copies; `hidden` counts the rest. */
export function sizeRows({ analysis: { reports, releases }, listsAll }: Outcome): { rows: Row[]; hidden: number } {
  const worst = reports.toSorted((a, b) => shareOf(b.meter.limit) - shareOf(a.meter.limit));
  const groups = new Map(
    (listsAll ? [] : groupsOf(worst)).flatMap((group) => group.map((report) => [report, group] as const)),
  );
  const shown = worst
    .filter((report) => (groups.get(report)?.[0] ?? report) === report)
    .filter(({ meter }, index) => listsAll || index < USUAL_ROWS || meter.level !== 'ok');
  const rows = shown.map((report) => {
    const row = objectRow(report);
    return groups.has(report)
      ? { ...row, place: `${row.place}, the largest of ${groups.get(report)!.length} copies` }
      : row;
  });
  return { rows: [...fullestFirst(releases.map(releaseRow)), ...rows], hidden: reports.length - shown.length };
}

/** What has changed, the largest growth first. */
export function growthRows(comparison: Comparison | undefined): GrowthRow[] {
  const changed = <Item>(growths: ReadonlyMap<Item, Growth> | undefined, rowOf: (item: Item) => Row): GrowthRow[] =>
    [...(growths ?? [])]
      .filter(([, { status }]) => status !== 'unchanged')
      .map(([item, growth]) => ({ ...rowOf(item), growth }));
  return [...changed(comparison?.releases, releaseRow), ...changed(comparison?.objects, objectRow)].sort(
    (a, b) => (b.growth.bytes ?? 0) - (a.growth.bytes ?? 0),
  );
}

export function signed(bytes: number): string {
  return (bytes < 0 ? '-' : '+') + formatCount(Math.abs(bytes));
}

export function growthCell({ status, bytes }: Growth): string {
  return bytes === undefined ? 'unknown' : signed(bytes) + (status === 'added' ? ' new' : '');
}

export function roomCell({ roomBytes }: Growth): string {
  return roomBytes < 0 ? `${formatCount(-roomBytes)} over` : `${formatCount(roomBytes)} left`;
}

export function describeCause({ field, bytes, change }: Cause): string {
  return `${signed(bytes)} ${field}${change === 'changed' ? '' : `, ${change}`}`;
}

/** For formats that annotate a line: one notice for each thing that grew. */
export function growthNotices({ comparison }: Outcome): { location: Location; message: string }[] {
  return growthRows(comparison)
    .filter(({ growth }) => (growth.bytes ?? 0) > 0)
    .map(({ label, place, location, growth, certainty }) => {
      const { status, bytes, limit, fields } = growth;
      const size = (certainty === 'exact' ? '' : 'about ') + formatBytes(bytes!);
      const change =
        status === 'added'
          ? `is new since ${comparison!.ref}, with ${size}`
          : `grew by ${size} since ${comparison!.ref}`;
      const causes = fields.length > 0 ? ` ${fields.map(describeCause).join('; ')}.` : '';
      return {
        location,
        message: `${label} (${place}) ${change}: ${roomCell(growth)} of ${formatBytes(limit.bytes)} (${limit.name}).${causes}`,
      };
    });
}

/** What else the comparison has to say, a sentence each. */
export function baseNotes({ ref, removed, problems }: Comparison): string[] {
  return [
    ...removed.map(
      ({ label, file, jsonBytes }) =>
        `Removed: ${label} (${formatBytes(jsonBytes)} of JSON) from ${displayPath(file)}.`,
    ),
    ...problems.map(({ file, message }) => `At ${ref}, ${displayPath(file)} was not measured: ${message}`),
  ];
}

function counted(count: number, noun: string): string {
  return `${formatCount(count)} ${noun}${count === 1 ? '' : 's'}`;
}

export function verdict(analysis: Analysis): string {
  const findings = allFindings(analysis);
  const unmeasured = findings.filter((finding) => finding.unmeasured).length;
  const [errors = 0, warnings = 0] = ['error', 'warning'].map(
    (severity) => findings.filter((finding) => finding.severity === severity && !finding.unmeasured).length,
  );
  if (analysis.reports.length + analysis.releases.length + findings.length === 0)
    return 'No Kubernetes objects were found.';
  const problems = [
    errors > 0 && counted(errors, 'error'),
    warnings > 0 && counted(warnings, 'warning'),
    unmeasured > 0 && `${counted(unmeasured, 'input')} not measured`,
  ].filter((part) => part !== false);
  const releases = analysis.releases.length > 0 ? ` and ${counted(analysis.releases.length, 'release')}` : '';
  return `${counted(analysis.reports.length, 'object')}${releases}: ${problems.length > 0 ? problems.join(', ') : 'no problems'}.`;
}
