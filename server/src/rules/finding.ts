import type { Path } from '../core/model/path';
import type { Gap } from '../core/model/source';
import type { Location } from '../core/text/location';
import type { Code, Severity } from './code';

export interface Related {
  readonly location: Location;
  readonly message: string;
}

export interface Finding extends Gap {
  readonly code: Code;
  readonly severity: Severity;
  readonly message: string;
  readonly location: Location;
  readonly related?: readonly Related[];
  /** The part of the object that it is about, which tells findings of one code apart. */
  readonly path?: Path;
  /** The base commit had this failure too, and its object has not grown since. */
  readonly isOld?: boolean;
  /** It says that something could not be measured, which a check never takes for a pass. */
  readonly unmeasured?: boolean;
  /** `unmeasured: warn` lets it through. */
  readonly isExcused?: boolean;
  /** What a cluster would come to next, and so what takes its place where it is silenced. */
  readonly behind?: readonly Finding[];
  /** For one that belongs to no report: the codes that the comments and settings of what it is about silence. */
  readonly silenced?: readonly string[];
  /** It repeats at a declaration what is wrong with the first of `related`. */
  readonly isEcho?: boolean;
}

export type Details = Omit<Finding, 'code' | 'severity'> & { readonly severity?: Severity };

export function finding(code: Code, details: Details): Finding {
  return { code, severity: code.severity, ...(code.type === 'unmeasured' && { unmeasured: true }), ...details };
}
