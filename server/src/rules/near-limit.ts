import { formatBytes, formatPercent } from '../core/text/format';
import type { Rule } from './subject';
import { LIMIT_NAMES, MODE_NAMES, applySourceSentence, heaviestRelated, nameOfObject, usage } from './wording';

export const nearLimit: Rule = (subject) => {
  const { level, mode, limit } = subject.meter;
  if (level !== 'warning') return [];
  const sentences = [
    `${nameOfObject(subject)} is at ${formatPercent(limit.used, limit.bytes)} of the ${LIMIT_NAMES[limit.name]} under ${MODE_NAMES[mode]} (${usage(subject, limit)}),`,
    `with ${formatBytes(limit.bytes - limit.used)} left.`,
    applySourceSentence(subject),
  ];
  return [
    {
      code: 'near-limit',
      severity: 'warning',
      message: sentences.join(' '),
      location: subject.object.origin.headline,
      related: heaviestRelated(subject),
    },
  ];
};
