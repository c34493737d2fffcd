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
