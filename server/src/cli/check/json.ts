import { duplicatesOf } from '../../core/measure/duplicates';
import { toPointer } from '../../core/model/path';
import type { Growth } from '../../report/growth';
import { summarize } from '../../report/summary';
import { allFindings, type Analysis } from '../../rules/analysis';
import type { Report } from '../../rules/judge';
import type { Comparison } from '../../workspace/base/compare';
import { findingJson } from '../findings';
import { displayPath } from '../terminal';

export function objectJson(report: Report): object {
  const summary = summarize(report);
  const duplicates = duplicatesOf(report.object.value);
  const groups = duplicates.groups.map(({ value, count }) => ({
    count,
    bytes: value.bytes,
    paths: duplicates.pathsOf(value).map(toPointer),
  }));
  const { builtFrom } = report.object;
  return {
    ...summary,
    file: displayPath(summary.file),
    builtFrom: builtFrom && displayPath(builtFrom),
    duplicates: groups,
  };
}

function growthJson(growth: Growth | undefined): object | undefined {
  return (
    growth && {
      ...growth,
      fields: growth.fields.map((cause) => ({
        ...cause,
        path: cause.path.length > 0 ? toPointer(cause.path) : undefined,
      })),
    }
  );
}

function baseJson({ ref, commit, removed, problems }: Comparison): object {
  const displayed = <Item extends { file: string }>(item: Item): Item => ({ ...item, file: displayPath(item.file) });
  return { ref, commit, removed: removed.map(displayed), problems: problems.map(displayed) };
}

export function analysisJson(
  analysis: Analysis,
  describe: (report: Report) => object = objectJson,
  comparison?: Comparison,
): object {
  return {
    objects: analysis.reports.map((report) => ({
      ...describe(report),
      growth: growthJson(comparison?.objects.get(report)),
    })),
    releases: analysis.releases.map((release) => ({
      ...release,
      chart: displayPath(release.chart),
      growth: growthJson(comparison?.releases.get(release)),
    })),
    base: comparison && baseJson(comparison),
    diagnostics: allFindings(analysis).map(findingJson),
  };
}
