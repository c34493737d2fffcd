/** What YAML allows and JSON lacks: infinity, NaN, a null key. kubectl refuses them only if no later key replaces them. */
import { NULL } from '../model/build';
import { memoize } from '../model/memoize';
import { isCollection, type Value } from '../model/value';
import type { Refusal } from './syntax';

const refusals = new WeakMap<Value, Refusal>();

/** Stands in the tree until the whole document is known. */
export function unwritable(refusal: Refusal): Value {
  const placeholder = { ...NULL, hash: refusal.offset & 0x3fffffff };
  refusals.set(placeholder, refusal);
  return placeholder;
}

export const refusalIn = memoize((value: Value): Refusal | undefined => {
  if (!isCollection(value)) return refusals.get(value);
  for (const inner of value.values) {
    const refusal = refusalIn(inner);
    if (refusal) return refusal;
  }
  return undefined;
});
