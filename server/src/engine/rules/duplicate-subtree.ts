import { nameOf, titleOf } from '../measure/fields';
import { shareOf } from '../measure/limits';
import { repeatsOf, type Repeat } from '../measure/repeats';
import { formatSize } from '../text/format';
import type { Rule, Subject } from './subject';
import { relatedAt } from './wording';

const MAX_FINDINGS = 3;
const SMALLEST_SHARE = 0.02;

export function isNearLimit({ meter, policy }: Subject): boolean {
  return shareOf(meter.limit) >= policy.warnAt;
}

export function describeRepeat({ copies, count, bytes, wastedBytes, differsInText }: Repeat): string {
  return `${titleOf(copies[0]!)} occurs ${count} times${differsInText ? ', with different descriptions' : ''}: ${formatSize(bytes)} for one, ${formatSize(wastedBytes)} for the repeats`;
}

/** Elsewhere, repeats show only in hints, hovers and `explain`. */
export const duplicateSubtree: Rule = (subject) => {
  const { value, origin } = subject.object;
  if (!isNearLimit(subject)) return [];
  return repeatsOf(value)
    .slice(0, MAX_FINDINGS)
    .filter(({ wastedBytes }) => wastedBytes >= value.bytes * SMALLEST_SHARE)
    .map((repeat) => ({
      code: 'duplicate-subtree',
      severity: 'info',
      message: `${describeRepeat(repeat)}.`,
      location: origin.locate(repeat.copies[0]!.path)[0] ?? origin.headline,
      related: repeat.copies.flatMap((copy) => relatedAt(subject, copy.path, `${nameOf(copy)}: ${formatSize(copy.value.bytes)}`)),
    }));
};
