import { shareOf, type ApplyMode, type LimitUse } from '../core/measure/limits';
import type { Sizes } from '../core/measure/sizes';
import { formatBytes } from '../core/text/format';
import type { Rule } from './subject';
import { LIMIT_NAMES, MODE_NAMES, heaviestRelated, nameOfObject, usage } from './wording';

/** What a budget is compared with: the object's use of the limit that it fills most in this mode. */
export function budgetedUse(sizes: Sizes, mode: ApplyMode): LimitUse {
  return sizes.modes[mode].uses.reduce((fullest, use) => (shareOf(use) > shareOf(fullest) ? use : fullest));
}

export const overBudget: Rule = (subject) => {
  const { budget, apply } = subject.policy;
  if (budget === undefined) return [];
  const { mode, use } = apply
    .map((mode) => ({ mode, use: budgetedUse(subject.sizes, mode) }))
    .reduce((a, b) => (b.use.used > a.use.used ? b : a));
  if (use.used <= budget) return [];
  const message = `${nameOfObject(subject)} is ${formatBytes(use.used - budget)} over its budget in .kubefit.yaml (${usage(subject, { ...use, bytes: budget })}, counted as for the ${LIMIT_NAMES[use.name]} under ${MODE_NAMES[mode]}).`;
  return [
    {
      code: 'over-budget',
      severity: 'error',
      message,
      location: subject.object.origin.headline,
      related: heaviestRelated(subject),
    },
  ];
};
