import type { Code } from './code';

export const INTERNAL_ERROR: Code = {
  name: 'internal-error',
  type: 'unmeasured',
  severity: 'error',
  summary: 'kubefit failed',
  canBeSilenced: false,
};
