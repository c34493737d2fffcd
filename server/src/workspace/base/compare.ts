/** Pairs each object and release with what it was at the base. */
import { basename, dirname } from 'node:path';
import { isInside } from '../../host/files';
import { isChartRelease } from '../../sources/helm/model/release';
import { bytesOf } from '../../sources/helm/model/secret';
import { identityOf, labelOf } from '../../core/model/identity';
import { growthOf, type Cause, type Growth } from '../../report/growth';
import { allFindings, type Analysis, type Release } from '../../rules/analysis';
import type { Report } from '../../rules/judge';
import { chartFileOf, chartOf } from '../../sources/helm/locate';
import type { Base } from './analyse';

/** Helm 4 stores each file's time, and a template may make random values, so a release varies by about this much. */
const RELEASE_NOISE = 0.002;
const NOISE_BYTES = 64;
const MAX_FILES = 8;

export interface Comparison {
  readonly ref: string;
  readonly commit: string;
  readonly objects: ReadonlyMap<Report, Growth>;
  /** Each object that the base has too, as it was there. */
  readonly earlier: ReadonlyMap<Report, Report>;
  readonly releases: ReadonlyMap<Release, Growth>;
  readonly removed: readonly { readonly label: string; readonly file: string; readonly jsonBytes: number }[];
  /** What could not be measured at the base. */
  readonly problems: readonly { readonly file: string; readonly message: string }[];
}

type KeyOf = (report: Report, pathOf: (path: string) => string) => readonly unknown[];

const identityKey: KeyOf = ({ object, forecast }, pathOf) => {
  const { group, kind, name, namespace } = identityOf(object.value);
  // A generator ends the name with a hash of the content.
  const lasting =
    object.source === 'kustomize' && /^(ConfigMap|Secret)$/.test(kind)
      ? name.replace(/-[245-9bcdfghkmt]{10}$/, '')
      : name;
  return [object.source, object.builtFrom && pathOf(object.builtFrom), forecast, group, kind, lasting, namespace];
};

/** First in the same file; then, for one that has moved, in any. */
const KEYS: readonly KeyOf[] = [
  (report, pathOf) => [...identityKey(report, pathOf), pathOf(report.object.origin.extent.file)],
  identityKey,
];

function pair(now: readonly Report[], { analysis, inWorkTree }: Base): Map<Report, Report> {
  const pairs = new Map<Report, Report>();
  for (const keyOf of KEYS) {
    const taken = new Set(pairs.values());
    const waiting = new Map<string, Report[]>();
    for (const report of analysis.reports.filter((candidate) => !taken.has(candidate))) {
      const key = JSON.stringify(keyOf(report, inWorkTree));
      waiting.set(key, [...(waiting.get(key) ?? []), report]);
    }
    for (const report of now) {
      const earlier = pairs.has(report)
        ? undefined
        : waiting.get(JSON.stringify(keyOf(report, (path) => path)))?.shift();
      if (earlier) pairs.set(report, earlier);
    }
  }
  return pairs;
}

function changedFiles(before: Release, after: Release, noise: number): Cause[] {
  const [earlier, later] = [before, after].map(
    (release) => new Map(isChartRelease(release) ? release.files.map((share) => [share.file, bytesOf(share)]) : []),
  );
  const causes = [...new Set([...later!.keys(), ...earlier!.keys()])].map((field): Cause => {
    const [was, is] = [earlier!.get(field), later!.get(field)];
    return {
      field,
      path: [],
      bytes: (is ?? 0) - (was ?? 0),
      change: was === undefined ? 'added' : is === undefined ? 'removed' : 'changed',
    };
  });
  return causes
    .filter(({ bytes }) => Math.abs(bytes) > noise)
    .sort((a, b) => Math.abs(b.bytes) - Math.abs(a.bytes))
    .slice(0, MAX_FILES);
}

function releaseGrowth(release: Release, base: Release | 'unknown' | undefined): Growth {
  const { limit, secretBytes } = release;
  const now = { limit, roomBytes: limit.bytes - limit.used, fields: [] };
  if (base === 'unknown') return { status: 'unknown', ...now };
  if (!base) return { status: 'added', baseBytes: 0, bytes: secretBytes, ...now };
  const noise = Math.max(NOISE_BYTES, secretBytes * RELEASE_NOISE);
  const bytes = secretBytes - base.secretBytes;
  return {
    status: Math.abs(bytes) > noise ? 'changed' : 'unchanged',
    baseBytes: base.secretBytes,
    bytes,
    ...now,
    fields: changedFiles(base, release, noise),
  };
}

/** Whether a problem in `file` may have hidden what `source`, a manifest, Go file, chart or kustomization, gives. */
function hides(file: string, source: string): boolean {
  const speaksForFolder = /^(\.kubefit\.yaml|go\.mod)$|\.go$/.test(basename(file));
  return (
    file === source ||
    (speaksForFolder && isInside(dirname(file), source)) ||
    (basename(source) === 'Chart.yaml' && chartOf(file) === dirname(source))
  );
}

export function compare(now: Analysis, base: Base): Comparison {
  const { ref, commit, analysis, inWorkTree } = base;
  const problemsOf = (of: Analysis): Comparison['problems'] =>
    allFindings(of)
      .filter(({ unmeasured }) => unmeasured)
      .map(({ location, message }) => ({ file: inWorkTree(location.file), message }));
  const [problems, presentProblems] = [problemsOf(analysis), problemsOf(now)];
  const sourceOf = ({ object }: Report): string => inWorkTree(object.builtFrom ?? object.origin.extent.file);
  const absence = (source: string): 'unknown' | undefined =>
    problems.some(({ file }) => hides(file, source)) ? 'unknown' : undefined;
  const pairs = pair(now.reports, base);
  const paired = new Set(pairs.values());
  const gone = analysis.reports.filter(
    (report) => !paired.has(report) && !presentProblems.some(({ file }) => hides(file, sourceOf(report))),
  );
  const earlierRelease = ({ chart }: Release): Release | undefined =>
    analysis.releases.find((candidate) => inWorkTree(candidate.chart) === chart);
  return {
    ref,
    commit,
    earlier: pairs,
    objects: new Map(
      now.reports.map((report) => [report, growthOf(report, pairs.get(report) ?? absence(sourceOf(report)))]),
    ),
    releases: new Map(
      now.releases.map((release) => [
        release,
        releaseGrowth(release, earlierRelease(release) ?? absence(chartFileOf(release.chart))),
      ]),
    ),
    removed: gone.map((report) => ({
      label: labelOf(report.object.value),
      file: sourceOf(report),
      jsonBytes: report.sizes.jsonBytes,
    })),
    problems,
  };
}
