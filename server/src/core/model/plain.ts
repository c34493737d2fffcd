import { getEntries } from './access';
import { NULL, booleanValue, mapping, numberValue, sequence, stringValue } from './build';
import type { Value } from './value';

export type Plain =
  null | boolean | number | bigint | string | readonly Plain[] | { readonly [key: string]: Plain | undefined };

export function fromPlain(plain: Plain): Value {
  if (plain === null) return NULL;
  if (typeof plain === 'string') return stringValue(plain);
  if (typeof plain === 'boolean') return booleanValue(plain);
  if (typeof plain !== 'object') return numberValue(plain);
  if (Array.isArray(plain)) return sequence(plain.map(fromPlain));
  return mapping(Object.entries(plain).map(([key, item]) => [key, item === undefined ? undefined : fromPlain(item)]));
}

/** Expands shared values, and rounds integers past 2^53. */
export function toPlain(value: Value): Plain {
  switch (value.kind) {
    case 'null':
      return null;
    case 'number':
      return Number(value.text);
    case 'sequence':
      return value.values.map(toPlain);
    case 'mapping':
      return Object.fromEntries(getEntries(value).map(([key, item]) => [key, toPlain(item)]));
    default:
      return value.value;
  }
}

function quote(text: string): string {
  return JSON.stringify(text).replace(
    /[<>&\u2028\u2029]/g,
    (character) => '\\u' + character.charCodeAt(0).toString(16).padStart(4, '0'),
  );
}

/** Compact JSON as Go writes it: `value.bytes` long. */
export function toJson(value: Value): string {
  switch (value.kind) {
    case 'null':
      return 'null';
    case 'boolean':
      return String(value.value);
    case 'number':
      return value.text;
    case 'string':
      return quote(value.value);
    case 'sequence':
      return `[${value.values.map(toJson).join(',')}]`;
    case 'mapping':
      return `{${getEntries(value)
        .map(([key, item]) => `${quote(key)}:${toJson(item)}`)
        .join(',')}}`;
  }
}
