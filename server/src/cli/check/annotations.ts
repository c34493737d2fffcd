import { GROWTH, type CheckSummary, type CheckFinding } from '../../index';
import { growthNotices } from './wording';

/** GitHub shows no more notices than this for one step. */
const MOST_NOTICES = 10;

/** What CI shows on lines of a pull request: the findings, and the growth. Hints are for editors only. */
export function annotationsOf(summary: CheckSummary, listsAll: boolean): CheckFinding[] {
  const growth = growthNotices(summary, listsAll ? Infinity : MOST_NOTICES).map((notice) => ({
    code: GROWTH,
    severity: GROWTH.severity,
    ...notice,
  }));
  return [...summary.findings.filter(({ severity }) => severity !== 'hint'), ...growth];
}
