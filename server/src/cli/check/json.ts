import { duplicatesOf } from '../../engine/measure/duplicates';
import { toPointer } from '../../engine/model/path';
import { summarize } from '../../engine/report/summary';
import { allFindings, type Analysis } from '../../engine/rules/analysis';
import type { Report } from '../../engine/rules/judge';
import { findingJson } from '../findings';
import { displayPath } from '../terminal';

export function objectJson(report: Report): object {
  const summary = summarize(report);
  const duplicates = duplicatesOf(report.object.value);
  const groups = duplicates.groups.map(({ value, count }) => ({ count, bytes: value.bytes, paths: duplicates.pathsOf(value).map(toPointer) }));
  return { ...summary, file: displayPath(summary.file), duplicates: groups };
}

export function analysisJson(analysis: Analysis, describe: (report: Report) => object = objectJson): object {
  return {
    objects: analysis.reports.map(describe),
    releases: analysis.releases.map((release) => ({ ...release, chart: displayPath(release.chart) })),
    diagnostics: allFindings(analysis).map(findingJson),
  };
}
