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

function verdictOf(uses: LimitUse[], etcdFailure?: Failure): Pick<ModeSizes, 'outcome' | 'limit' | 'failures'> {
  const failures = uses
    .filter(({ used, bytes }) => used > bytes)
    .map((limit) => ({ outcome: (limit.name === 'etcd' && etcdFailure) || FAILURES[limit.name], limit }));
  const [failed] = failures;
  return {
    outcome: failed?.outcome ?? 'ok',
    limit: failed?.limit ?? uses.reduce((nearest, next) => (shareOf(next) > shareOf(nearest) ? next : nearest)),
    failures,
  };
}

/** Keeps each object's latest result, since nearly every caller asks with the same options. */
class Latest<Result> {
  private readonly entries = new WeakMap<Mapping, { readonly options: MeasureOptions; readonly result: Result }>();

  constructor(private readonly compute: (object: Mapping, options: MeasureOptions) => Result) {}

  peek(object: Mapping, options: MeasureOptions): Result | undefined {
    const known = this.entries.get(object);
    const { limits, namespace, definition } = known?.options ?? {};
    const isSame = limits === options.limits && namespace === options.namespace && definition === options.definition;
    return isSame ? known?.result : undefined;
  }

  get(object: Mapping, options: MeasureOptions): Result {
    const known = this.peek(object, options);
    if (known) return known;
    const result = this.compute(object, options);
    this.entries.set(object, { options, result });
    return result;
  }
}

/** An object as the server gets it. */
interface Arrival extends Pick<Sizes, 'templateAnnotationBytes' | 'isScopeAssumed'> {
  readonly submissions: Readonly<Record<ApplyMode, Submission>>;
  /** The limits that it meets before it is stored. */
  usesIn(mode: ApplyMode): LimitUse[];
}

function arrivalOf(object: Mapping, options: MeasureOptions): Arrival {
  const { limits = DEFAULT_LIMITS, namespace = 'default', definition } = options;
  const identity = identityOf(object);
  const namespaced = isNamespaced(identity, definition);
  const submissions = submissionsOf(
    object,
    namespaced === false ? undefined : (identity.namespace ?? namespace),
    limits,
  );
  const template = podTemplatePath(identity);
  const templateAnnotationBytes = template ? annotationBytesOf(get(object, ...template, 'metadata', 'annotations')) : 0;
  const use = (name: LimitName, used: number): LimitUse => ({ name, bytes: limits[name], used });
  const data = holdsData(identity) ? [use('data', dataBytesOf(object, identity.kind === 'Secret'))] : [];
  return {
    submissions,
    templateAnnotationBytes,
    isScopeAssumed: namespaced === undefined && identity.namespace === undefined,
    usesIn: (mode: ApplyMode): LimitUse[] => [
      use('request', submissions[mode].requestBytes),
      use('annotations', Math.max(submissions[mode].annotationBytes, templateAnnotationBytes)),
      ...data,
    ],
  };
}

function modeSizesOf(object: Mapping, options: MeasureOptions, arrival: Arrival, mode: ApplyMode): ModeSizes {
  const { limits = DEFAULT_LIMITS, definition } = options;
  const submission = arrival.submissions[mode];
  const storage = isCrd(object)
    ? crdStorage(submission, KUBECTL[mode])
    : estimatedStorage(submission, KUBECTL[mode], definition);
  const etcd = etcdUse(storage, mode === 'server-side', limits.etcd);
  const uses = arrival.usesIn(mode).concat({ name: 'etcd', bytes: limits.etcd, used: etcd.used });
  const { outcome, limit, failures } = verdictOf(uses, etcd.failure);
  return {
    outcome,
    limit,
    uses,
    failures,
    requestBytes: submission.requestBytes,
    storedBytes: outcome === 'ok' ? etcd.storedBytes : etcd.fullBytes,
    isDoubled: submission.lastApplied !== undefined,
  };
}

const measured = new Latest((object, options): Sizes => {
  const arrival = arrivalOf(object, options);
  const sizesOf = (mode: ApplyMode): ModeSizes => modeSizesOf(object, options, arrival, mode);
  return {
    jsonBytes: object.bytes,
    annotationBytes: arrival.submissions['client-side'].annotationBytes,
    modes: { 'client-side': sizesOf('client-side'), 'server-side': sizesOf('server-side'), create: sizesOf('create') },
    isStorageExact: isCrd(object) && !isLegacyCrd(object),
    isScopeAssumed: arrival.isScopeAssumed,
    templateAnnotationBytes: arrival.templateAnnotationBytes,
  };
});

/** After a change to an object, this costs as much as the change is deep, not as much as the object is large. */
export function measure(object: Mapping, options: MeasureOptions = {}): Sizes {
  return measured.get(object, options);
}

/** For what is only tried out, and asked about several times. */
const arrivals = new Latest(arrivalOf);

/** `measure` in one mode alone. */
export function measureIn(object: Mapping, options: MeasureOptions, mode: ApplyMode): ModeSizes {
  return (
    measured.peek(object, options)?.modes[mode] ?? modeSizesOf(object, options, arrivals.get(object, options), mode)
  );
}

/** All limits but etcd's. That spares working out the stored form, which costs most. */
export function usesOnArrival(object: Mapping, options: MeasureOptions, mode: ApplyMode): LimitUse[] {
  return arrivals.get(object, options).usesIn(mode);
}
