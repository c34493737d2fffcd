import type { Code } from './code';

export const INVALID_CONFIG: Code = {
  name: 'invalid-config',
  type: 'unmeasured',
  severity: 'error',
  summary: '`.kubefit.yaml` is wrong',
  canBeSilenced: false,
};
