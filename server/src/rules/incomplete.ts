import { formatBytes } from '../core/text/format';
import type { Code } from './code';
import { finding, type Finding } from './finding';
import type { Rule, Subject } from './subject';
import { nameOfObject } from './wording';

export const INCOMPLETE: Code = {
  name: 'incomplete',
  type: 'unmeasured',
  severity: 'warning',
  summary: 'The figures are lower bounds; a check ends with status 2',
  canBeSilenced: false,
};

function check(subject: Subject): Finding[] {
  const { certainty, caveat, origin, value, gap } = subject.object;
  if (certainty !== 'at-least') return [];
  const message =
    `${nameOfObject(subject)} is at least ${formatBytes(value.bytes)}, and its full size is not known. ${caveat ?? ''}`.trimEnd();
  return [finding(INCOMPLETE, { message, location: origin.headline, ...gap })];
}

export const incomplete: Rule = { codes: [INCOMPLETE], check };
