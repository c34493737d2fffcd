/** All that `check --format json` says about an object. */
import { duplicatesOf } from '../core/measure/duplicates';
import { toPointer } from '../core/model/path';
import type { Report } from '../rules/judge';
import { summarize, type Summary } from './summary';

export interface ObjectDetails extends Summary {
  readonly builtFrom?: string;
  readonly duplicates: readonly { readonly count: number; readonly bytes: number; readonly paths: string[] }[];
}

export function detailsOf(report: Report): ObjectDetails {
  const { value, builtFrom } = report.object;
  const duplicates = duplicatesOf(value);
  const groups = duplicates.groups.map((group) => ({
    count: group.count,
    bytes: group.value.bytes,
    paths: duplicates.pathsOf(group.value).map(toPointer),
  }));
  return { ...summarize(report), builtFrom, duplicates: groups };
}
