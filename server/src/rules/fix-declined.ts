import type { Code } from './code';

export const FIX_DECLINED: Code = {
  name: 'fix-declined',
  type: 'refusal',
  severity: 'error',
  summary: 'A fix cannot be made safely',
  canBeSilenced: false,
};
