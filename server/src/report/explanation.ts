/** Where the bytes of one object are. */
import { nameOf, typeNameOf } from '../core/measure/fields';
import { APPLY_MODES, type ApplyMode } from '../core/measure/limits';
import { duplicatesOf } from '../core/measure/duplicates';
import { nearVersionsOf, repeatsOf, type Repeat } from '../core/measure/repeats';
import { labelOf } from '../core/model/identity';
import type { Certainty } from '../core/model/source';
import type { Location } from '../core/text/location';
import { caveatOf, certaintyOf } from '../rules/certainty';
import { describeRepeat, leadingRepeats } from '../rules/duplicate-subtree';
import type { Report } from '../rules/judge';
import { describeNearVersions } from '../rules/versions-nearly-identical';
import { applySourceSentence } from '../rules/wording';
import { detailsOf, type ObjectDetails } from './details';
import { fieldTree, type FieldTree } from './field-tree';
import { summarizeMode, type ModeSummary } from './summary';
import type { Table } from './table';

export interface ExplainedMode extends ModeSummary {
  readonly mode: ApplyMode;
  readonly requestCertainty: Certainty;
  readonly limitCertainty: Certainty;
}

/** For people. */
export interface Explanation {
  readonly label: string;
  readonly extent: Location;
  readonly bytes: number;
  readonly certainty: Certainty;
  readonly modes: readonly ExplainedMode[];
  readonly applySource: string;
  readonly caveat?: string;
  readonly fields: readonly FieldTree[];
  readonly repeatedBytes: number;
  readonly repeats: readonly { readonly text: string; readonly count: number; readonly fields: readonly string[] }[];
  readonly nearVersions?: string;
  readonly tables?: readonly Table[];
}

/** For programs. */
export interface ExplainedDetails extends ObjectDetails {
  readonly fields: readonly FieldTree[];
  readonly repeats: readonly (Omit<Repeat, 'copies'> & { readonly typeName?: string; readonly fields: string[] })[];
}

function explainMode(report: Report, mode: ApplyMode): ExplainedMode {
  const summary = summarizeMode(report, mode);
  const limitCertainty = certaintyOf(report, summary.limit.name);
  return { ...summary, mode, requestCertainty: certaintyOf(report, 'request'), limitCertainty };
}

export function explanationOf(report: Report, depth: number | undefined): Explanation {
  const { value, origin, certainty } = report.object;
  const near = nearVersionsOf(value);
  return {
    label: labelOf(value),
    extent: origin.extent,
    bytes: value.bytes,
    certainty,
    modes: APPLY_MODES.map((mode) => explainMode(report, mode)),
    applySource: applySourceSentence(report),
    caveat: caveatOf(report),
    fields: fieldTree(value, depth),
    repeatedBytes: duplicatesOf(value).repeatedBytes,
    repeats: leadingRepeats(report.object).map((repeat) => ({
      text: describeRepeat(repeat),
      count: repeat.count,
      fields: repeat.copies.map(nameOf),
    })),
    nearVersions: near && describeNearVersions(near),
  };
}

export function explainedDetailsOf(report: Report, depth: number | undefined): ExplainedDetails {
  const { value } = report.object;
  const repeats = repeatsOf(value).map(({ copies, ...figures }) => ({
    typeName: copies[0] && typeNameOf(copies[0]),
    ...figures,
    fields: copies.map(nameOf),
  }));
  return { ...detailsOf(report), fields: fieldTree(value, depth), repeats };
}
