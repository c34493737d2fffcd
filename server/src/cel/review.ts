/** Adds the cost of its validation rules to a CRD's report. */
import type { TextBuffer } from '../core/text/buffer';
import { type Report, withStaleness } from '../rules/judge';
import { worstCosts, worstOf } from './costs';
import { costFindings, type Narrow } from './findings';
import { releaseFindings } from './other-releases';
import { targetsOf } from './settings';
import { meterOf, summarizeVersion } from './summary';

/** Between a rule's key, or the start of its marker, and its text. */
const LONGEST_LEAD = 200;

/** The part of the rule that is at fault; else, for a rule that is folded or escaped in its file, the rule. */
function narrowIn(textOf: (file: string) => TextBuffer | undefined): Narrow {
  return (location, rule, { start, end }) => {
    const text = textOf(location.file);
    if (!text) return location;
    const from = text.offsetAt(location.range.start);
    const at = text.slice(from, Math.min(text.length, from + LONGEST_LEAD + rule.length)).indexOf(rule.trimEnd());
    const last = Math.min(end, rule.trimEnd().length);
    const span = { start: from + at + Math.min(start, last - 1), end: from + at + last };
    return at < 0 ? location : { file: location.file, range: text.rangeOf(span) };
  };
}

export function withCosts(report: Report, textOf: (file: string) => TextBuffer | undefined): Report {
  const targets = targetsOf(report.policy.choices);
  const versions = worstCosts(report.object.value, targets);
  const worst = worstOf(versions);
  if (!worst) return report;
  const findings = [
    ...costFindings(report, targets, narrowIn(textOf)),
    ...(targets[0].isChosen ? [] : releaseFindings(report, versions)),
  ];
  const costMeter = meterOf(report, worst);
  return {
    ...report,
    costMeter,
    findings: [...report.findings, ...withStaleness(report.object, findings)],
    describe: () => ({
      ...report.describe(),
      cel: versions.map((version) => summarizeVersion(report, version)),
      costMeter,
    }),
  };
}
