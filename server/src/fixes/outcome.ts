import type { Mapping } from '../core/model/value';

/** A fix that will not be made. The message says why, and what would work. */
export class Declined extends Error {}

/** A fix that names a field which the object does not have. Another object may. */
export class NotFound extends Declined {
  constructor(
    message: string,
    readonly field: string,
  ) {
    super(message);
  }
}

/** What one fix made of an object. */
export interface Change {
  readonly value: Mapping;
  /** What was done and what is lost, as sentences. */
  readonly summary: string;
}
