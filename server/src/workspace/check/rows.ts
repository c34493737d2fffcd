/** Objects and releases as the rows that every format for people is made of. */
import { dirname } from 'node:path';
import { shareOf } from '../../core/measure/limits';
import { labelOf } from '../../core/model/identity';
import type { Certainty } from '../../core/model/source';
import { startOfFile, type Location } from '../../core/text/location';
import type { Growth } from '../../report/growth';
import type { Analysis, Release } from '../../rules/analysis';
import type { Report } from '../../rules/judge';
import type { Meter } from '../../rules/subject';
import { chartFileOf } from '../../sources/helm/locate';
import { describeShare, isChartRelease } from '../../sources/helm/model/release';
import type { Comparison } from '../base/compare';
import { groupsOf } from '../copies/group';

/** Objects that are fine are listed up to this many rows, fullest first. */
const USUAL_ROWS = 10;
const LISTED_FILES = 5;

export interface Row {
  readonly label: string;
  /** An object's file, or a release's chart. */
  readonly path: string;
  /** From 1. A release has none. */
  readonly line?: number;
  /** The folder of the kustomization that built it. */
  readonly via?: string;
  /** How many objects it stands for, where it is the largest of several copies. */
  readonly copies?: number;
  readonly location: Location;
  readonly level: Meter['level'];
  readonly limit: Release['limit'];
  readonly certainty: Certainty;
  readonly mode: string;
  readonly applySource?: string;
}

export interface GrowthRow extends Row {
  readonly growth: Growth;
}

export interface ReleaseFiles {
  readonly chart: string;
  readonly files: readonly { readonly file: string; readonly share: string }[];
}

function objectRow({ object, meter, policy }: Report): Row {
  const { source, builtFrom, origin, value } = object;
  const { file, range } = origin.extent;
  return {
    ...meter,
    label: labelOf(value).replace(/^CustomResourceDefinition\//, 'CRD/'),
    path: file,
    line: range.start.line + 1,
    via: source === 'kustomize' && builtFrom !== undefined && builtFrom !== file ? dirname(builtFrom) : undefined,
    location: origin.headline,
    applySource: policy.applySource,
  };
}

function releaseRow({ chart, limit, level }: Release): Row {
  const location = startOfFile(chartFileOf(chart));
  return { label: 'Helm release', path: chart, location, level, limit, certainty: 'estimate', mode: 'helm' };
}

/** Every release, and the fullest objects, each standing for its copies; `hidden` counts the rest. */
export function sizeRows({ reports, releases }: Analysis, listsAll: boolean): { rows: Row[]; hidden: number } {
  const worst = reports.toSorted((a, b) => shareOf(b.meter.limit) - shareOf(a.meter.limit));
  const groups = new Map(
    (listsAll ? [] : groupsOf(worst)).flatMap((group) => group.map((report) => [report, group] as const)),
  );
  const rows = worst
    .filter((report) => (groups.get(report)?.[0] ?? report) === report)
    .filter(({ meter }, index) => listsAll || index < USUAL_ROWS || meter.level !== 'ok')
    .map((report) => ({ ...objectRow(report), copies: groups.get(report)?.length }));
  const releaseRows = releases.map(releaseRow).sort((a, b) => shareOf(b.limit) - shareOf(a.limit));
  return { rows: [...releaseRows, ...rows], hidden: reports.length - rows.length };
}

/** Where there is one chart. A release that has a finding lists its files there. */
export function releaseFiles({ releases }: Analysis, listsAll: boolean): ReleaseFiles[] {
  return releases
    .filter(isChartRelease)
    .filter(({ level }) => listsAll || (releases.length === 1 && level === 'ok'))
    .map(({ chart, files, secretBytes }) => ({
      chart,
      files: files.slice(0, LISTED_FILES).map((each) => ({ file: each.file, share: describeShare(each, secretBytes) })),
    }));
}

/** What has changed, the largest growth first. */
export function growthRows({ releases, objects }: Comparison): GrowthRow[] {
  const changed = <Item>(growths: ReadonlyMap<Item, Growth>, rowOf: (item: Item) => Row): GrowthRow[] =>
    [...growths]
      .filter(([, { status }]) => status !== 'unchanged')
      .map(([item, growth]) => ({ ...rowOf(item), growth }));
  return [...changed(releases, releaseRow), ...changed(objects, objectRow)].sort(
    (a, b) => (b.growth.bytes ?? 0) - (a.growth.bytes ?? 0),
  );
}
