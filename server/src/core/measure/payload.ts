/** The bytes that the annotation and data limits count. */
import { getEntries, getMapping } from '../model/access';
import { memoizeCount } from '../model/memoize';
import type { Mapping, Value } from '../model/value';

export const utf8Bytes = memoizeCount((value: Value): number =>
  value.kind === 'string' ? Buffer.byteLength(value.value) : 0,
);

export const base64DecodedBytes = memoizeCount((value: Value): number => {
  return value.kind === 'string' ? Math.floor((value.value.replace(/[\r\n=]/g, '').length * 3) / 4) : 0;
});

/** Keys and values. */
export function annotationBytesOf(annotations: Value | undefined): number {
  return getEntries(annotations).reduce((sum, [key, value]) => sum + Buffer.byteLength(key) + utf8Bytes(value), 0);
}

/** The values of a ConfigMap or Secret. A key in `stringData` replaces the same key in `data`. */
export function dataBytesOf(object: Mapping, isSecret: boolean): number {
  const text = getMapping(object, isSecret ? 'stringData' : 'data');
  const replaced = new Set(isSecret ? text?.keys : []);
  const encoded = getEntries(object, isSecret ? 'data' : 'binaryData').filter(([key]) => !replaced.has(key));
  return (
    (text?.values ?? []).reduce((sum, value) => sum + utf8Bytes(value), 0) +
    encoded.reduce((sum, [, value]) => sum + base64DecodedBytes(value), 0)
  );
}
