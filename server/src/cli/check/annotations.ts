import { GROWTH, type CheckSummary, type Finding } from '../../index';
import { growthNotices } from './wording';

/** What CI shows on lines of a pull request: the findings, and the growth. Hints are for editors only. */
export function annotationsOf(summary: CheckSummary): Finding[] {
  const growth = growthNotices(summary).map((notice) => ({ code: GROWTH, severity: GROWTH.severity, ...notice }));
  return [...summary.findings.filter(({ severity }) => severity !== 'hint'), ...growth];
}
