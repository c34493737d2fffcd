import { allFindings } from '../../rules/analysis';
import { finding, type Finding } from '../../rules/finding';
import { GROWTH } from '../../rules/growth';
import { growthNotices, type Outcome } from './rows';

/** What CI shows on lines of a pull request: the findings, and the growth. Hints are for editors only. */
export function annotationsOf(outcome: Outcome): Finding[] {
  const growth = growthNotices(outcome).map((notice) => finding(GROWTH, notice));
  return [...allFindings(outcome.analysis).filter(({ severity }) => severity !== 'hint'), ...growth];
}
