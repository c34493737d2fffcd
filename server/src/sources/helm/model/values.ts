/** A chart's values. */
import { child, getEntries, mapChildren } from '../../../core/model/access';
import { mapping } from '../../../core/model/build';
import { isCollection, type Mapping, type Value } from '../../../core/model/value';

/** `later` wins, key by key. */
export function mergeValues(earlier: Mapping | undefined, later: Mapping | undefined): Mapping {
  const merged = getEntries(later).map(([key, value]) => {
    const before = child(earlier, key);
    return [key, before?.kind === 'mapping' && value.kind === 'mapping' ? mergeValues(before, value) : value] as const;
  });
  return mapping([...getEntries(earlier), ...merged]);
}

/** `values` without the leaves that `given` sets. */
export function withoutGiven(values: Value, given: Value | undefined): Value | undefined {
  if (given === undefined) return values;
  return values.kind === 'mapping' && given.kind === 'mapping'
    ? mapChildren(values, (inner, key) => withoutGiven(inner, child(given, key)))
    : undefined;
}

const SENSITIVE_KEY = /pass|secret|token|key|cert|credential|auth/i;

/** The texts that are likely to end up in a Secret, to keep them out of messages. */
export function sensitiveValues(values: Value | undefined, key = ''): string[] {
  if (values?.kind === 'string') return SENSITIVE_KEY.test(key) ? [values.value] : [];
  if (!values || !isCollection(values)) return [];
  return values.values.flatMap((inner, index) =>
    sensitiveValues(inner, values.kind === 'mapping' ? values.keys[index] : key),
  );
}
