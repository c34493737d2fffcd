import { duplicatesOf } from '../core/measure/duplicates';
import { summarize } from '../report/summary';
import type { Report } from '../rules/judge';
import type { ObjectSizes, SizesParams } from '../protocol';
import type { Document } from './documents';
import type { Snapshot } from '../workspace/editor/hooks';

export function objectSizes(report: Report): ObjectSizes {
  const { object, spans } = report;
  return {
    ...summarize(report),
    duplicateGroups: duplicatesOf(object.value).groups.length,
    stale: object.stale,
    spans: spans && [...spans],
  };
}

export function sizesOf({ uri, version }: Document, { analysis }: Snapshot): SizesParams {
  const releases = analysis.releases.length > 0 ? [...analysis.releases] : undefined;
  return {
    uri,
    version,
    objects: analysis.reports.map(objectSizes),
    releases,
    unmeasured: analysis.findings.find(({ unmeasured }) => unmeasured)?.message,
  };
}
