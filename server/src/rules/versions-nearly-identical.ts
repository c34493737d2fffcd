import { fieldAt, nameOf } from '../core/measure/fields';
import { nearVersionsOf, type NearVersions } from '../core/measure/repeats';
import { formatList, formatSize } from '../core/text/format';
import type { Code } from './code';
import { isNearLimit } from './duplicate-subtree';
import { finding, type Finding } from './finding';
import type { Rule, Subject } from './subject';
import { relatedAt } from './wording';

export const VERSIONS_NEARLY_IDENTICAL: Code = {
  name: 'versions-nearly-identical',
  type: 'advice',
  severity: 'info',
  summary: 'Versions could share one stored schema',
  fixes: ['share-versions'],
  canBeSilenced: true,
};

const SMALLEST_SAVING = 10_000;

export function describeNearVersions({ versions, differences, differOnlyInText, savedBytes }: NearVersions): string {
  const how = differOnlyInText
    ? 'only in descriptions'
    : `in only ${differences.length} ${differences.length === 1 ? 'place' : 'places'}`;
  const saving = `etcd would store one, and ${formatSize(savedBytes)} less; the annotation would not shrink`;
  return `Versions ${formatList(versions)} differ ${how}. Were their schemas identical, ${saving}`;
}

function check(subject: Subject): Finding[] {
  const { value, origin } = subject.object;
  const near = value.bytes > SMALLEST_SAVING ? nearVersionsOf(value) : undefined;
  if (!near || near.savedBytes < SMALLEST_SAVING) return [];
  return [
    finding(VERSIONS_NEARLY_IDENTICAL, {
      severity: isNearLimit(subject) ? 'info' : 'hint',
      message: `${describeNearVersions(near)}.`,
      location: origin.locate(['spec', 'versions'])[0] ?? origin.headline,
      related: near.differences.flatMap((path) => relatedAt(subject, path, `${nameOf(fieldAt(value, path))} differs`)),
    }),
  ];
}

export const versionsNearlyIdentical: Rule = { codes: [VERSIONS_NEARLY_IDENTICAL], check };
