import type { Mapping } from '../model/value';

/** A fix that will not be made. The message says why, and what would work. */
export class Declined extends Error {}

/** A fix that names something the object does not have. */
export class NotFound extends Declined {}

/** What one fix made of an object. */
export interface Change {
  readonly value: Mapping;
  /** What was done and what is lost, as sentences. */
  readonly summary: string;
}
