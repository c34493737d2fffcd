import type { Value } from './value';

/**
 * Caches by identity for as long as the argument lives. On interned values, a recursive function then visits only what
 * an edit changed.
 */
export function memoize<Argument extends object, Result>(
  compute: (argument: Argument) => Result,
): (argument: Argument) => Result {
  const results = new WeakMap<Argument, Result>();
  return (argument) => {
    const known = results.get(argument);
    if (known !== undefined || results.has(argument)) return known as Result;
    const result = compute(argument);
    results.set(argument, result);
    return result;
  };
}

/** Up to this size, going through a value again costs less than a weak entry does, to make and to collect. */
const SMALL_VALUE_BYTES = 256;

/** `memoize` for a count that takes one pass over a value. */
export function memoizeCount(count: (value: Value) => number): (value: Value) => number {
  const known = memoize(count);
  return (value) => (value.bytes <= SMALL_VALUE_BYTES ? count(value) : known(value));
}

/** Caches by name or number, for as long as the returned function lives. */
export function memoizeByName<Result, Name extends string | number = string>(
  compute: (name: Name) => Result,
): (name: Name) => Result {
  const results = new Map<Name, Result>();
  return (name) => {
    if (!results.has(name)) results.set(name, compute(name));
    return results.get(name) as Result;
  };
}

const RECENT_RESULTS = 4;

/**
 * For a large result about a whole object. The pool holds outdated versions of a file for a while, and with `memoize`
 * the collector would have to move each one's result too.
 */
export function memoizeRecent<Argument extends object, Result>(
  compute: (argument: Argument) => Result,
): (argument: Argument) => Result {
  // Not a Map: in V8 each table that it outgrows leads to the next, so what is deleted survives all minor collections.
  const recent: { readonly argument: Argument; readonly result: Result }[] = [];
  return (argument) => {
    const index = recent.findIndex((entry) => entry.argument === argument);
    const entry = recent[index] ?? { argument, result: compute(argument) };
    if (index >= 0) recent.splice(index, 1);
    recent.unshift(entry);
    if (recent.length > RECENT_RESULTS) recent.pop();
    return entry.result;
  };
}

/** For what is asked several times in a row. It keeps one result, which spares the collector an entry for each. */
export function memoizeLatest<First, Second, Result>(
  compute: (first: First, second: Second) => Result,
): (first: First, second: Second) => Result {
  let latest: { readonly first: First; readonly second: Second; readonly result: Result } | undefined;
  return (first, second) => {
    if (!latest || latest.first !== first || latest.second !== second)
      latest = { first, second, result: compute(first, second) };
    return latest.result;
  };
}
