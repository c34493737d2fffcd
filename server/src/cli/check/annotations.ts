import { allFindings } from '../../rules/analysis';
import type { Finding } from '../../rules/finding';
import { growthNotices, type Outcome } from './rows';

/** What CI shows on lines of a pull request: the findings, and the growth. Hints are for editors only. */
export function annotationsOf(outcome: Outcome): Finding[] {
  const growth = growthNotices(outcome).map((notice): Finding => ({ ...notice, code: 'growth', severity: 'info' }));
  return [...allFindings(outcome.analysis).filter(({ severity }) => severity !== 'hint'), ...growth];
}
