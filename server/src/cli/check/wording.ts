/** Phrases that the formats for people share. Their texts come from the user's files, and are yet to be escaped. */
import { formatBytes, formatCount } from '../../core/text/format';
import type { Cause, CheckSummary, Growth, Location, Row } from '../../index';
import { displayPath } from '../terminal';

export function placeOf({ path, line, via, copies }: Row): string {
  return [
    displayPath(path),
    line === undefined ? '' : `:${line}`,
    via === undefined ? '' : ` via ${displayPath(via)}`,
    copies === undefined ? '' : `, the largest of ${copies} copies`,
  ].join('');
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
export function growthNotices({ base, growthRows }: CheckSummary): { location: Location; message: string }[] {
  return growthRows
    .filter(({ growth }) => (growth.bytes ?? 0) > 0)
    .map((row) => {
      const { label, location, growth, certainty } = row;
      const { status, bytes = 0, limit, fields } = growth;
      const size = (certainty === 'exact' ? '' : 'about ') + formatBytes(bytes);
      const change =
        status === 'added' ? `is new since ${base?.ref}, with ${size}` : `grew by ${size} since ${base?.ref}`;
      const causes = fields.length > 0 ? ` ${fields.map(describeCause).join('; ')}.` : '';
      return {
        location,
        message: `${label} (${placeOf(row)}) ${change}: ${roomCell(growth)} of ${formatBytes(limit.bytes)} (${limit.name}).${causes}`,
      };
    });
}

/** What else the comparison has to say, a sentence each. */
export function baseNotes({ ref, removed, problems }: NonNullable<CheckSummary['base']>): string[] {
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

export function verdict({ findings, objectCount, releaseCount }: CheckSummary): string {
  const unmeasured = findings.filter((finding) => finding.unmeasured).length;
  const [errors = 0, warnings = 0] = ['error', 'warning'].map(
    (severity) => findings.filter((finding) => finding.severity === severity && !finding.unmeasured).length,
  );
  if (objectCount + releaseCount + findings.length === 0) return 'No Kubernetes objects were found.';
  const problems = [
    errors > 0 && counted(errors, 'error'),
    warnings > 0 && counted(warnings, 'warning'),
    unmeasured > 0 && `${counted(unmeasured, 'input')} not measured`,
  ].filter((part) => part !== false);
  const releases = releaseCount > 0 ? ` and ${counted(releaseCount, 'release')}` : '';
  return `${counted(objectCount, 'object')}${releases}: ${problems.length > 0 ? problems.join(', ') : 'no problems'}.`;
}
