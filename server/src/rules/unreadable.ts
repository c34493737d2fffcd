import type { SourceProblem } from '../core/model/source';
import type { Code } from './code';
import { finding, type Finding } from './finding';

export const UNREADABLE: Code = {
  name: 'unreadable',
  type: 'unmeasured',
  severity: 'error',
  summary: 'Something could not be measured',
  canBeSilenced: false,
};

export function unreadable({ location, message, reason, command }: SourceProblem): Finding {
  return finding(UNREADABLE, { location, message, reason, command });
}
