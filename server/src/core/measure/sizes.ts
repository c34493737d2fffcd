import { get } from '../model/access';
import { identityOf, isCrd, isLegacyCrd } from '../model/identity';
import type { Mapping } from '../model/value';
import { crdStorage } from './crd-storage';
import { estimatedStorage } from './estimated-storage';
import { etcdUse } from './etcd';
import { holdsData, isNamespaced, podTemplatePath } from './kinds';
import {
  DEFAULT_LIMITS,
  shareOf,
  type ApplyMode,
  type Failure,
  type LimitName,
  type LimitUse,
  type Limits,
} from './limits';
import { annotationBytesOf, dataBytesOf } from './payload';
import { submissionsOf, type Submission } from './request';
import { KUBECTL } from './server-metadata';

export interface MeasureOptions {
  readonly limits?: Limits;
  /** For an object that names none; else `default`. */
  readonly namespace?: string;
  /** A custom resource's CRD, which says whether it is namespaced and which of its lists are keyed. */
  readonly definition?: Mapping;
}

export interface ModeSizes {
  readonly outcome: 'ok' | Failure;
  /** The one it fails, else the nearest. */
  readonly limit: LimitUse;
  /** Every limit that applies, in the order in which the object meets them. */
  readonly uses: readonly LimitUse[];
  /** All that it fails, in that order. */
  readonly failures: readonly { readonly outcome: Failure; readonly limit: LimitUse }[];
  readonly requestBytes: number;
  readonly storedBytes: number;
  /** Whether the last-applied annotation is written. */
  readonly isDoubled: boolean;
}

export interface Sizes {
  readonly jsonBytes: number;
  /** After a client-side apply. */
  readonly annotationBytes: number;
  readonly modes: Readonly<Record<ApplyMode, ModeSizes>>;
  /** Only a v1 CRD's stored size is exact. */
  readonly isStorageExact: boolean;
  /** A custom resource that names no namespace, and whose CRD is not at hand, is taken to be namespaced. */
  readonly isScopeAssumed: boolean;
  /** The annotations of a workload's pod template, which have the same limit. */
  readonly templateAnnotationBytes: number;
}

const FAILURES: Readonly<Record<LimitName, Failure>> = {
  request: 'request-too-large',
  annotations: 'annotation-too-long',
  data: 'data-too-large',
  etcd: 'storage-too-large',
};

function verdictOf(
  uses: LimitUse[],
  etcdFailure?: Failure,
): Pick<ModeSizes, 'outcome' | 'limit' | 'uses' | 'failures'> {
  const failures = uses
    .filter(({ used, bytes }) => used > bytes)
    .map((limit) => ({ outcome: (limit.name === 'etcd' && etcdFailure) || FAILURES[limit.name], limit }));
  const [failed] = failures;
  return {
    outcome: failed?.outcome ?? 'ok',
    limit: failed?.limit ?? uses.reduce((nearest, next) => (shareOf(next) > shareOf(nearest) ? next : nearest)),
    uses,
    failures,
  };
}

function measureAfresh(object: Mapping, { limits = DEFAULT_LIMITS, namespace, definition }: MeasureOptions): Sizes {
  const identity = identityOf(object);
  const namespaced = isNamespaced(identity, definition);
  const submissions = submissionsOf(
    object,
    namespaced === false ? undefined : (identity.namespace ?? namespace ?? 'default'),
    limits,
  );
  const template = podTemplatePath(identity);
  const templateAnnotationBytes = template ? annotationBytesOf(get(object, ...template, 'metadata', 'annotations')) : 0;
  const use = (name: LimitName, used: number): LimitUse => ({ name, bytes: limits[name], used });
  const data = holdsData(identity) ? [use('data', dataBytesOf(object, identity.kind === 'Secret'))] : [];

  const sizesOf = (mode: ApplyMode): ModeSizes => {
    const submission: Submission = submissions[mode];
    const storage = isCrd(object)
      ? crdStorage(submission, KUBECTL[mode])
      : estimatedStorage(submission, KUBECTL[mode], definition);
    const etcd = etcdUse(storage, mode === 'server-side', limits.etcd);
    const uses = [
      use('request', submission.requestBytes),
      use('annotations', Math.max(submission.annotationBytes, templateAnnotationBytes)),
      ...data,
      use('etcd', etcd.used),
    ];
    const verdict = verdictOf(uses, etcd.failure);
    return {
      ...verdict,
      requestBytes: submission.requestBytes,
      storedBytes: verdict.outcome === 'ok' ? etcd.storedBytes : etcd.fullBytes,
      isDoubled: submission.lastApplied !== undefined,
    };
  };
  return {
    jsonBytes: object.bytes,
    annotationBytes: submissions['client-side'].annotationBytes,
    modes: { 'client-side': sizesOf('client-side'), 'server-side': sizesOf('server-side'), create: sizesOf('create') },
    isStorageExact: isCrd(object) && !isLegacyCrd(object),
    isScopeAssumed: namespaced === undefined && identity.namespace === undefined,
    templateAnnotationBytes,
  };
}

const latest = new WeakMap<Mapping, { readonly options: MeasureOptions; readonly sizes: Sizes }>();

/** After a change to an object, this costs as much as the change is deep, not as much as the object is large. */
export function measure(object: Mapping, options: MeasureOptions = {}): Sizes {
  const known = latest.get(object);
  if (
    known &&
    known.options.limits === options.limits &&
    known.options.namespace === options.namespace &&
    known.options.definition === options.definition
  )
    return known.sizes;
  const sizes = measureAfresh(object, options);
  latest.set(object, { options, sizes });
  return sizes;
}
