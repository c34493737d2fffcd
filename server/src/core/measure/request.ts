/** What kubectl sends for an object, and the last-applied annotation that comes of it. */
import { getMapping, getString, mapChildren, setIn, withFields } from '../model/access';
import { stringValue } from '../model/build';
import { memoize } from '../model/memoize';
import type { Mapping, Value } from '../model/value';
import type { ApplyMode, Limits } from './limits';
import { annotationBytesOf } from './payload';
import { EMPTY_TEXT, text } from './typed';

export const LAST_APPLIED = 'kubectl.kubernetes.io/last-applied-configuration';
const ANNOTATIONS = ['metadata', 'annotations'];

/** The annotation's value, which is never built: its size follows from the object's. */
export interface LastApplied {
  /** As text. */
  readonly bytes: number;
  /** What that text takes between the quotes of a JSON string. */
  readonly escapedBytes: number;
}

export interface Submission {
  /** The object as the server gets it. Where there is a `lastApplied`, that annotation is empty here. */
  readonly object: Mapping;
  readonly lastApplied?: LastApplied;
  readonly annotationBytes: number;
  readonly requestBytes: number;
}

const dropNulls = memoize(
  (value: Value): Value =>
    mapChildren(value, (item, step) =>
      item.kind === 'null' && typeof step === 'string' ? undefined : withoutNulls(item),
    ),
);

function withoutNulls(value: Value): Value {
  return value.nulls === 0 ? value : dropNulls(value);
}

/** As kubectl writes them, without the last-applied one. */
function otherAnnotationsOf(object: Mapping): Mapping {
  const others = withFields(getMapping(object, ...ANNOTATIONS), { [LAST_APPLIED]: undefined });
  return mapChildren(others, text) as Mapping;
}

function asWritten(object: Mapping): Submission {
  return {
    object,
    annotationBytes: annotationBytesOf(getMapping(object, ...ANNOTATIONS)),
    requestBytes: object.bytes + 1,
  };
}

function annotated(object: Mapping, prepare: (object: Mapping) => Value = (same) => same): Submission {
  const others = otherAnnotationsOf(object);
  const all = withFields(others, { [LAST_APPLIED]: EMPTY_TEXT });
  const marked = setIn(object, ANNOTATIONS, all);
  // The annotation holds a copy of the object, which has only the others.
  const bytes = marked.bytes - all.bytes + others.bytes;
  const escapes = marked.escapes - all.escapes + others.escapes;
  const lastApplied = { bytes: bytes + '\n'.length, escapedBytes: bytes + escapes + '\\n'.length };
  const sent = asWritten(prepare(marked) as Mapping);
  return {
    object: sent.object,
    lastApplied,
    annotationBytes: sent.annotationBytes + lastApplied.bytes,
    requestBytes: sent.requestBytes + lastApplied.escapedBytes,
  };
}

/** `namespace` is undefined for a cluster-scoped kind. */
export function submissionsOf(
  written: Mapping,
  namespace: string | undefined,
  limits: Limits,
): Record<ApplyMode, Submission> {
  const object = setIn(
    written,
    ['metadata', 'namespace'],
    namespace === undefined ? undefined : stringValue(namespace),
  );
  const clientSide = annotated(object, withoutNulls);
  const plain = asWritten(object);
  if (!getString(object, ...ANNOTATIONS, LAST_APPLIED))
    return { 'client-side': clientSide, 'server-side': plain, create: plain };

  // An annotation that is in the file already is brought up to date: by kubectl on create, and by the server, while it
  // fits, on apply.
  const refreshed = annotated(object);
  const kept =
    refreshed.annotationBytes <= limits.annotations
      ? refreshed
      : asWritten(setIn(object, ANNOTATIONS, otherAnnotationsOf(object)));
  return { 'client-side': clientSide, 'server-side': { ...kept, requestBytes: plain.requestBytes }, create: refreshed };
}
