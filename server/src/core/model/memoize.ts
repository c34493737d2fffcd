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

/** Caches by name, for as long as the returned function lives. */
export function memoizeByName<Result>(compute: (name: string) => Result): (name: string) => Result {
  const results = new Map<string, Result>();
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
  const results = new Map<Argument, Result>();
  return (argument) => {
    const result = results.get(argument) ?? compute(argument);
    results.delete(argument);
    results.set(argument, result);
    for (const oldest of results.keys()) if (results.size > RECENT_RESULTS) results.delete(oldest);
    return result;
  };
}
