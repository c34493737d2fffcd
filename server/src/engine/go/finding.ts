import type { Location } from '../text/location';

/**
 * Why a model is not simply exact.
 * - `unresolved`: part of the schema is missing from it.
 * - `refused`: the generator stops with an error here.
 * - `doubt`: the generator may write something else.
 * - `stale`: a file does not parse, and its last good version was used.
 */
export interface Finding {
  readonly kind: 'unresolved' | 'refused' | 'doubt' | 'stale';
  readonly location: Location;
  readonly message: string;
}
