import { fieldAt, nameOf } from '../core/measure/fields';
import { nearVersionsOf, type NearVersions } from '../core/measure/repeats';
import { formatList, formatSize } from '../core/text/format';
import { isNearLimit } from './duplicate-subtree';
import type { Rule } from './subject';
import { relatedAt } from './wording';

const SMALLEST_SAVING = 10_000;

export function describeNearVersions({ versions, differences, differOnlyInText, savedBytes }: NearVersions): string {
  const how = differOnlyInText
    ? 'only in descriptions'
    : `in only ${differences.length} ${differences.length === 1 ? 'place' : 'places'}`;
  return `Versions ${formatList(versions)} differ ${how}. Were their schemas identical, etcd would store one, and ${formatSize(savedBytes)} less; the annotation would not shrink`;
}

export const versionsNearlyIdentical: Rule = (subject) => {
  const { value, origin } = subject.object;
  const near = value.bytes > SMALLEST_SAVING ? nearVersionsOf(value) : undefined;
  if (!near || near.savedBytes < SMALLEST_SAVING) return [];
  return [
    {
      code: 'versions-nearly-identical',
      severity: isNearLimit(subject) ? 'info' : 'hint',
      message: `${describeNearVersions(near)}.`,
      location: origin.locate(['spec', 'versions'])[0] ?? origin.headline,
      related: near.differences.flatMap((path) => relatedAt(subject, path, `${nameOf(fieldAt(value, path))} differs`)),
    },
  ];
};
