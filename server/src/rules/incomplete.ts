import { formatBytes } from '../core/text/format';
import type { Rule } from './subject';
import { nameOfObject } from './wording';

export const incomplete: Rule = (subject) => {
  const { certainty, caveat, origin, value } = subject.object;
  if (certainty !== 'at-least') return [];
  const message =
    `${nameOfObject(subject)} is at least ${formatBytes(value.bytes)}, and its full size is not known. ${caveat ?? ''}`.trimEnd();
  return [{ code: 'incomplete', severity: 'warning', message, location: origin.headline, unmeasured: true }];
};
