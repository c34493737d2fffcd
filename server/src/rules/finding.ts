import type { SourceProblem, UnmeasuredReason } from '../core/model/source';
import type { Location } from '../core/text/location';

/** A hint stays out of an editor's list of problems. */
export type Severity = 'error' | 'warning' | 'info' | 'hint';

export interface Related {
  readonly location: Location;
  readonly message: string;
}

export interface Finding {
  /** Each has a page, docs/rules/CODE.md. */
  readonly code: string;
  readonly severity: Severity;
  readonly message: string;
  readonly location: Location;
  readonly related?: readonly Related[];
  /** It says that something could not be measured, which a check never takes for a pass. */
  readonly unmeasured?: boolean;
  readonly reason?: UnmeasuredReason;
}

export function unreadable({ location, message, reason }: SourceProblem): Finding {
  return { code: 'unreadable', severity: 'error', message, location, unmeasured: true, ...(reason && { reason }) };
}
