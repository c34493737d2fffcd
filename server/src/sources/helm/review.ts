/** The findings of a chart's several renderings, put together. */
import { basename } from 'node:path';
import { isCrd } from '../../core/model/identity';
import { applyModeOf, ownSyncOptions } from '../../deployers/argocd/sync';
import type { Analysis } from '../../rules/analysis';
import { ANNOTATION_DOUBLING } from '../../rules/annotation-doubling';
import type { Finding } from '../../rules/finding';
import type { Report } from '../../rules/judge';
import { BY_HELM, isRendered } from './deployment';
import { CHART_FILE } from './model/chart';

const UNDER_ARGO_CD =
  'Argo CD applies the CRDs of a chart client-side, so its users cannot install this one without ServerSideApply=true.';

function reviewed({ object, policy }: Report, finding: Finding): Finding {
  const failsUnderArgoCd =
    finding.code === ANNOTATION_DOUBLING &&
    policy.applySource === BY_HELM.source &&
    isCrd(object.value) &&
    applyModeOf([], ownSyncOptions(object.value)) === 'client-side';
  const { parameters, isUpgrade } = isRendered(object) ? object : {};
  const when = [parameters?.label && `with ${parameters.label}`, isUpgrade && 'on an upgrade']
    .filter(Boolean)
    .join(', ');
  const message = [finding.message, failsUnderArgoCd && UNDER_ARGO_CD, when && `As rendered ${when}.`]
    .filter(Boolean)
    .join(' ');
  return message === finding.message
    ? finding
    : { ...finding, message, ...(failsUnderArgoCd && { severity: 'warning' }) };
}

/** Each set of values may lack other dependencies, and one download supplies them all. */
function withOneLackEach(findings: readonly Finding[]): Finding[] {
  const lacking = new Set<string>();
  return findings.filter(({ reason, location: { file } }) => {
    if (reason !== 'needs-fetch' || basename(file) !== CHART_FILE) return true;
    return !lacking.has(file) && lacking.add(file);
  });
}

export function reviewCharts(analysis: Analysis): Analysis {
  const said = new Set<string>();
  const reports = analysis.reports.map((report): Report => {
    const { object, policy } = report;
    if (report.findings.length === 0 || (object.source !== 'helm' && policy.applySource !== BY_HELM.source))
      return report;
    // Other values often change an object, and not what is wrong with it.
    const keyOf = ({ code, location, message }: Finding): string =>
      JSON.stringify([object.builtFrom, code.name, location, message]);
    const findings = report.findings.filter((finding) => !said.has(keyOf(finding)));
    for (const finding of findings) said.add(keyOf(finding));
    return { ...report, findings: findings.map((finding) => reviewed(report, finding)) };
  });
  const findings = withOneLackEach(analysis.findings);
  const isSame =
    findings.length === analysis.findings.length && reports.every((each, index) => each === analysis.reports[index]);
  return isSame ? analysis : { ...analysis, reports, findings };
}
