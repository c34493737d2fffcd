/** All that is known of one Application's size, and how it is put in words. */
import { groupBy } from '../../../core/model/group-by';
import { identityOf } from '../../../core/model/identity';
import type { SourceObject } from '../../../core/model/source';
import type { Mapping } from '../../../core/model/value';
import { finding, type Finding } from '../../../rules/finding';
import { counted, formatCount, formatPercent, formatSize } from '../../../core/text/format';
import { NEAR_LIMIT } from '../../../rules/near-limit';
import { OVER_LIMIT } from '../../../rules/over-limit';
import type { Gap } from '../../gap';
import { NOT_FORECAST } from '../codes';
import type { SourceType } from '../source';
import { syncingBytes, type Figures, type Terms } from './figures';
import type { Grown } from './grown';
import { inlineValuesTotal, remediesFor, sourceCopies, type Remedy } from './remedies';

/** What one source deploys. */
export interface Deployed {
  readonly type: SourceType;
  readonly folder: string;
  readonly objects: readonly SourceObject[];
}

export interface Outlook {
  readonly application: Mapping;
  readonly deployed: readonly Deployed[];
  /** Why it is not forecast. The figures then count no resources, and are a lower bound. */
  readonly reason?: string;
  readonly gap?: Gap;
  readonly grown: Grown;
  readonly terms: Terms;
  readonly figures: Figures;
}

/** Of an Application, or of all that an ApplicationSet makes. */
export interface Outlooks {
  readonly owner: SourceObject;
  readonly outlooks: readonly Outlook[];
  /** Why there may be more Applications than these. */
  readonly gaps: readonly Gap[];
}

/** A lower bound counts only where it is alarming already. */
function isTelling({ reason, figures }: Outlook): boolean {
  return reason === undefined || figures.level !== 'ok';
}

export function fullestOf(outlooks: readonly Outlook[]): Outlook | undefined {
  return outlooks
    .filter(isTelling)
    .reduce<Outlook | undefined>(
      (fullest, next) => (fullest && fullest.figures.limit.used >= next.figures.limit.used ? fullest : next),
      undefined,
    );
}

export function sizeSentence({ application, reason, grown, figures: { limit, maxResources } }: Outlook): string {
  const subject = `Application ${identityOf(application).name}`;
  const share = `${formatPercent(limit.used, limit.bytes)} of the etcd limit`;
  const bytes = `${formatCount(limit.used)} of ${formatCount(limit.bytes)} bytes`;
  if (reason !== undefined)
    return `Forecast: ${subject} grows to ${share} (at least ${bytes}) before any resource is counted.`;
  const room = maxResources === undefined ? '' : ` About ${formatCount(maxResources)} such resources fit.`;
  const resources = counted(grown.lists.count, 'resource');
  return grown.isExport
    ? `${subject} is at ${share} (${bytes}), with ${resources}.${room}`
    : `Forecast: with ${resources} in its status, ${subject} grows to ${share} (about ${bytes}).${room}`;
}

export function valuesSentences({ application, grown }: Outlook): string[] {
  const bytes = inlineValuesTotal(application);
  return bytes > 0 ? [`Its ${formatSize(bytes)} of inline Helm values are stored ${sourceCopies(grown)} times.`] : [];
}

export function remedySentence({ description, figures: { limit } }: Remedy): string {
  return `With ${description}: ${formatPercent(limit.used, limit.bytes)}.`;
}

function consequence({ grown, figures: { outcome, limit } }: Outlook): string[] {
  if (outcome === 'storage-too-large') return ['Argo CD could not write that status, and the sync would never finish.'];
  return limit.used + syncingBytes(grown) > limit.bytes
    ? ['While a sync runs, one more copy of its source takes it over the limit.']
    : [];
}

function sizeFinding(owner: SourceObject, outlook: Outlook): Finding[] {
  const { grown, terms, figures } = outlook;
  if (figures.level === 'ok') return [];
  const location = owner.origin.headline;
  if (figures.outcome === 'annotation-too-long') {
    return [
      finding(OVER_LIMIT[figures.outcome], {
        location,
        message: `Application ${identityOf(outlook.application).name} is itself over the annotation limit under ${terms.mode} apply.`,
      }),
    ];
  }
  const message = [
    sizeSentence(outlook),
    ...valuesSentences(outlook),
    ...consequence(outlook),
    ...remediesFor(grown, terms).map(remedySentence),
  ].join(' ');
  return [finding(figures.outcome === 'ok' ? NEAR_LIMIT : OVER_LIMIT[figures.outcome], { message, location })];
}

/** An ApplicationSet gets one for each reason, however many of its Applications share it. */
function notForecastFindings({ owner, outlooks, gaps }: Outlooks): Finding[] {
  const { kind, name } = identityOf(owner.value);
  const all = [
    ...gaps.map((gap) => ({ subject: `${kind} ${name}`, gap })),
    ...outlooks.flatMap(({ application, gap }) =>
      gap ? [{ subject: `Application ${identityOf(application).name}`, gap }] : [],
    ),
  ];
  return [...groupBy(all, ({ gap }) => gap.message)].map(([why, [first, ...others]]) => {
    const message = `${first?.subject}${others.length > 0 ? ` and ${formatCount(others.length)} more are` : ' is'} not forecast: ${why}.`;
    return finding(NOT_FORECAST, {
      message,
      location: owner.origin.headline,
      reason: first?.gap.reason,
      command: first?.gap.command,
    });
  });
}

export function findingsOf(all: Outlooks): Finding[] {
  return [...all.outlooks.flatMap((outlook) => sizeFinding(all.owner, outlook)), ...notForecastFindings(all)];
}
