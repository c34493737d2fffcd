import type { Finding } from '../../rules/finding';

export type Verdict = 'fits' | 'tooLarge' | 'unmeasured';

export function verdictOf(findings: readonly Finding[]): Verdict {
  if (findings.some(({ unmeasured }) => unmeasured)) return 'unmeasured';
  return findings.some(({ severity }) => severity === 'error') ? 'tooLarge' : 'fits';
}
