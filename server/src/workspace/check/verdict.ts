/** What a check comes to, and how much it covered. */
import { labelOf } from '../../core/model/identity';
import type { Analysis } from '../../rules/analysis';
import type { Finding } from '../../rules/finding';
import { REASONS } from '../../rules/reasons';
import { chartFileOf } from '../../sources/helm/locate';

export type Verdict = 'fits' | 'tooLarge' | 'unmeasured';

export interface CheckFinding extends Finding {
  /** The `KIND/NAME` of the object that it is about. */
  readonly object?: string;
}

export interface Unmeasured {
  readonly finding: CheckFinding;
  /** Its reason; for broken input, its code. */
  readonly reason: string;
  readonly command?: string;
}

/** In inputs: files that objects are written in, charts, and what a deployer names. */
export interface Coverage {
  readonly measured: number;
  readonly unmeasured: number;
}

export interface Judgement {
  readonly verdict: Verdict;
  readonly findings: readonly CheckFinding[];
  /** Those of `findings` that say so. */
  readonly unmeasured: readonly Unmeasured[];
  readonly coverage: Coverage;
}

export function fails({ unmeasured, isExcused, severity, isOld }: Finding): boolean {
  return unmeasured ? !isExcused : severity === 'error' && !isOld;
}

function verdictOf(findings: readonly Finding[]): Verdict {
  const failures = findings.filter(fails);
  if (failures.some(({ unmeasured }) => unmeasured)) return 'unmeasured';
  return failures.length > 0 ? 'tooLarge' : 'fits';
}

function coverageOf({ reports, releases }: Analysis, unmeasured: readonly Unmeasured[]): Coverage {
  const gaps = new Set(unmeasured.map(({ finding: { location, object = '' } }) => location.file + object));
  const inputs = reports
    .filter(({ object }) => object.certainty !== 'at-least')
    .map(({ object }) => (object.source === 'helm' && object.builtFrom) || object.origin.extent.file)
    .concat(releases.map(({ chart }) => chartFileOf(chart)));
  return { measured: new Set(inputs.filter((input) => !gaps.has(input))).size, unmeasured: gaps.size };
}

/** Unless `failsOnNew`, a failure that the base had too is one like any other. */
export function judgementOf(analysis: Analysis, failsOnNew = false): Judgement {
  const ofObjects = analysis.reports.flatMap(({ findings, object }) =>
    findings.map((each): CheckFinding => ({ ...each, object: labelOf(object.value) })),
  );
  const findings = [...analysis.findings, ...ofObjects].map((each) =>
    failsOnNew ? each : { ...each, isOld: undefined },
  );
  const unmeasured = findings
    .filter((each) => each.unmeasured || each.reason)
    .map((finding) => {
      const { reason, code, command = reason && REASONS[reason].command } = finding;
      return { finding, reason: reason ?? code.name, command };
    });
  return { verdict: verdictOf(findings), findings, unmeasured, coverage: coverageOf(analysis, unmeasured) };
}
