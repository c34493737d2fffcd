/** What is left of a value after a trip through one of the server's Go types: JSON in, JSON out. */
import { child, getEntries, mapChildren } from '../model/access';
import { EMPTY_MAPPING, FALSE, NULL, TRUE, mapping, numberValue, stringValue } from '../model/build';
import type { PathStep } from '../model/path';
import type { Mapping, Value } from '../model/value';

/** Undefined in is an absent field; undefined out is one that is omitted. */
export type Typed = (value: Value | undefined) => Value | undefined;

export const EMPTY_TEXT = stringValue('');

export const pointer: Typed = (value) => (value === NULL ? undefined : value);
export const optionalText: Typed = (value) => (value === EMPTY_TEXT ? undefined : pointer(value));
export const text: Typed = (value) => pointer(value) ?? EMPTY_TEXT;
export const optionalFlag: Typed = (value) => (value === TRUE ? TRUE : undefined);
export const flag: Typed = (value) => optionalFlag(value) ?? FALSE;
export const optionalInteger: Typed = (value) => (value?.kind === 'number' && value.text !== '0' ? value : undefined);
export const floatPointer: Typed = (value) => (value?.kind === 'number' ? numberValue(Number(value.text)) : undefined);
export const anything: Typed = (value) => value;

/** A list or map, omitted when empty. */
export function many(item: Typed): Typed {
  return (value) =>
    value && 'values' in value && value.values.length > 0
      ? mapChildren(value, (inner) => item(inner) ?? item(EMPTY_MAPPING))
      : undefined;
}

/** A pointer to a struct. Unknown keys are dropped. */
export function struct(fields: Readonly<Record<string, Typed>>): (value: Value | undefined) => Mapping | undefined {
  const byKey = new Map(Object.entries(fields));
  const typedField = (value: Value, key: PathStep): Value | undefined => byKey.get(String(key))?.(value);
  let alwaysWritten: [string, Value | undefined][] | undefined;
  return (value) => {
    if (value?.kind !== 'mapping') return undefined;
    const present = mapChildren(value, typedField) as Mapping;
    alwaysWritten ??= [...byKey]
      .map(([key, typed]): [string, Value | undefined] => [key, typed(undefined)])
      .filter(([, zero]) => zero);
    if (alwaysWritten.every(([key]) => child(present, key))) return present;
    return mapping([...alwaysWritten, ...getEntries(present)]);
  };
}
