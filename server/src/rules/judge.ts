import { shareOf } from '../core/measure/limits';
import { measure, type Sizes } from '../core/measure/sizes';
import type { SourceObject } from '../core/model/source';
import { annotationDoubling } from './annotation-doubling';
import { certaintyOf } from './certainty';
import { duplicateSubtree } from './duplicate-subtree';
import type { Finding } from './finding';
import { incomplete } from './incomplete';
import { nearLimit } from './near-limit';
import { overBudget } from './over-budget';
import { overLimit } from './over-limit';
import { removedApiVersion } from './removed-api-version';
import { schemaRef } from './schema-ref';
import type { Meter, Policy, Rule, Subject } from './subject';
import { versionsNearlyIdentical } from './versions-nearly-identical';
import { nameOfObject } from './wording';

export interface Report extends Subject {
  /** Without the silenced ones. */
  readonly findings: readonly Finding[];
  /** The figures are of what a controller will write into the object. */
  readonly forecast?: boolean;
  /** The lines, from 1, of the analysed document that belong to it, where that is not its extent. */
  readonly spans?: readonly { readonly line: number; readonly endLine: number }[];
}

const RULES: readonly Rule[] = [
  overLimit,
  overBudget,
  schemaRef,
  incomplete,
  nearLimit,
  annotationDoubling,
  duplicateSubtree,
  versionsNearlyIdentical,
  removedApiVersion,
];

function meterOf(object: SourceObject, policy: Policy, sizes: Sizes): Meter {
  const mode = policy.apply.reduce((worst, next) =>
    shareOf(sizes.modes[next].limit) > shareOf(sizes.modes[worst].limit) ? next : worst,
  );
  const { outcome, limit } = sizes.modes[mode];
  const isNear = shareOf(limit) >= policy.warnAt && !policy.hasRecordedFit;
  return {
    level: outcome !== 'ok' ? 'error' : isNear ? 'warning' : 'ok',
    mode,
    limit,
    certainty: certaintyOf({ object, sizes }, limit.name),
  };
}

/** A rule that throws must not take the others with it, nor pass for a clean result. */
function run(rule: Rule, subject: Subject): Finding[] {
  try {
    return rule(subject);
  } catch (error) {
    const message = `kubefit failed while checking ${nameOfObject(subject)}: ${String(error)}`;
    return [
      {
        code: 'internal-error',
        severity: 'error',
        message,
        location: subject.object.origin.headline,
        unmeasured: true,
      },
    ];
  }
}

export function isSilenced(code: string, { object, policy }: Pick<Subject, 'object' | 'policy'>): boolean {
  return policy.silence.includes(code) || object.silenced.includes(code);
}

export function judge(object: SourceObject, policy: Policy, rules: readonly Rule[] = RULES): Report {
  const sizes = measure(object.value, policy);
  const subject = { object, policy, sizes, meter: meterOf(object, policy, sizes) };
  const findings = rules.flatMap((rule) => run(rule, subject)).filter(({ code }) => !isSilenced(code, subject));
  return {
    ...subject,
    findings: object.stale
      ? findings.map((finding) => ({
          ...finding,
          message: `Stale, from the last text that parsed: ${finding.message}`,
        }))
      : findings,
  };
}
