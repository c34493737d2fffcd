import { child, getEntries } from './access';
import { mapping } from './build';
import type { Value } from './value';

/** A JSON merge patch (RFC 7386): mappings are merged key by key, a null removes one, and all else in `patch` wins. */
export function mergePatch(base: Value | undefined, patch: Value | undefined): Value | undefined {
  if (patch?.kind !== 'mapping') return patch?.kind === 'null' ? undefined : (patch ?? base);
  const patched = getEntries(patch).map(([key, value]) => [key, mergePatch(child(base, key), value)] as const);
  return mapping([...getEntries(base).filter(([key]) => !child(patch, key)), ...patched]);
}
