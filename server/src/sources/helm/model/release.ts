/** What is said about the size of a release. */
import type { Release } from '../../../rules/analysis';
import { finding, type Finding, type Related } from '../../../rules/finding';
import { formatBytes, formatCount, formatPercent, formatSize } from '../../../core/text/format';
import type { Location } from '../../../core/text/location';
import { NEAR_LIMIT } from '../../../rules/near-limit';
import { RELEASE_TOO_LARGE } from '../codes';
import { bytesOf, type FileShare } from './secret';

/** How far a prediction may be from what Helm writes. */
export const TOLERANCE = 0.01;
const RELATED_FILES = 5;

export interface ChartRelease extends Release {
  readonly name: string;
  /** The major version of the Helm that it is predicted for. */
  readonly helmVersion: number;
  /** Heaviest first. */
  readonly files: readonly FileShare[];
}

export interface Saving {
  readonly title: string;
  readonly cost: string;
  readonly savedBytes: number;
}

export function isChartRelease(release: Release): release is ChartRelease {
  return 'files' in release;
}

export function judgeRelease(secretBytes: number, limit: number, warnAt: number): Omit<Release, 'chart'> {
  const isOver = secretBytes > limit;
  const level = isOver ? 'error' : secretBytes >= limit * warnAt ? 'warning' : 'ok';
  return {
    secretBytes,
    outcome: isOver ? 'release-too-large' : 'ok',
    limit: { name: 'release', bytes: limit, used: secretBytes },
    level,
  };
}

export function describeShare(share: FileShare, secretBytes: number): string {
  const twice =
    share.stored > 0 && share.rendered > 0
      ? `; stored twice, as a template (${formatSize(share.stored)}) and rendered`
      : '';
  return `${formatSize(bytesOf(share))}, ${formatPercent(bytesOf(share), secretBytes)} of the release${twice}`;
}

export function describeSaving({ title, cost, savedBytes }: Saving): string {
  return `${title} (saves about ${formatSize(savedBytes)}; ${cost})`;
}

/** For a release that is near its limit, or over it. `locate` gives the place of a file of the chart. */
export function releaseFinding(
  release: ChartRelease,
  savings: readonly Saving[],
  location: Location,
  locate: (file: string) => Location,
): Finding {
  const { level, limit, secretBytes, name, helmVersion, files } = release;
  const usage = `about ${formatCount(secretBytes)} of ${formatCount(limit.bytes)} bytes, with Helm ${helmVersion}`;
  const isOver = level === 'error';
  const sentences = [
    isOver
      ? `A release of ${name} is about ${formatBytes(secretBytes - limit.bytes)} over the limit of the Secret that Helm stores it in (${usage}). The install would fail with "data: Too long: may not be more than ${limit.bytes} bytes".`
      : `A release of ${name} is at ${formatPercent(secretBytes, limit.bytes)} of the limit of the Secret that Helm stores it in (${usage}), with about ${formatBytes(limit.bytes - secretBytes)} left.`,
    Math.abs(secretBytes - limit.bytes) <= limit.bytes * TOLERANCE &&
      'That is so close that an install may go either way.',
    savings.length > 0 && `Remedies: ${savings.map(describeSaving).join('. ')}.`,
  ];
  const related = files.slice(0, RELATED_FILES).map(
    (share): Related => ({
      location: locate(share.file),
      message: `${share.file}: ${describeShare(share, secretBytes)}`,
    }),
  );
  return finding(isOver ? RELEASE_TOO_LARGE : NEAR_LIMIT, {
    message: sentences.filter(Boolean).join(' '),
    location,
    related,
  });
}
