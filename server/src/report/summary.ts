/** A report as the plain data that `check --format json` prints and the language server sends. */
import { duplicationOf } from '../core/measure/duplicates';
import type { ApplyMode, LimitUse, Outcome } from '../core/measure/limits';
import { identityOf } from '../core/model/identity';
import type { Certainty, SourceKind } from '../core/model/source';
import { caveatOf, certaintyOf } from '../rules/certainty';
import type { Report } from '../rules/judge';
import type { Meter } from '../rules/subject';

export interface ModeSummary {
  outcome: Outcome;
  limit: LimitUse;
  requestBytes: number;
  storedBytes: number;
  certainty: Certainty;
}

export interface Summary {
  file: string;
  line: number;
  endLine: number;
  apiVersion: string;
  kind: string;
  name: string;
  namespace?: string;
  source: SourceKind;
  certainty: Certainty;
  caveat?: string;
  forecast?: boolean;
  jsonBytes: number;
  annotationBytes: number;
  apply: ApplyMode[];
  applySource: string;
  modes: Record<ApplyMode, ModeSummary>;
  meter: Meter;
  repeatedBytes: number;
}

export function summarizeMode(report: Report, mode: ApplyMode): ModeSummary {
  const { outcome, limit, requestBytes, storedBytes } = report.sizes.modes[mode];
  const certainty = certaintyOf(report, 'etcd');
  return {
    outcome: outcome === 'ok' && certainty === 'at-least' ? 'unknown' : outcome,
    limit,
    requestBytes,
    storedBytes,
    certainty,
  };
}

export function summarize(report: Report): Summary {
  const { object, policy, sizes, meter, forecast } = report;
  const { apiVersion, kind, name, namespace } = identityOf(object.value);
  const { file, range } = object.origin.extent;
  return {
    file,
    line: range.start.line + 1,
    endLine: range.end.line + 1,
    apiVersion,
    kind,
    name,
    namespace,
    source: object.source,
    certainty: certaintyOf(report, 'annotations'),
    caveat: caveatOf(report),
    forecast,
    jsonBytes: sizes.jsonBytes,
    annotationBytes: sizes.annotationBytes,
    apply: [...policy.apply],
    applySource: policy.applySource,
    modes: {
      'client-side': summarizeMode(report, 'client-side'),
      'server-side': summarizeMode(report, 'server-side'),
      create: summarizeMode(report, 'create'),
    },
    meter,
    repeatedBytes: duplicationOf(object.value).repeatedBytes,
    ...report.describe(),
  };
}
