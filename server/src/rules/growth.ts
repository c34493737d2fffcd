import type { Code } from './code';

export const GROWTH: Code = {
  name: 'growth',
  type: 'advice',
  severity: 'info',
  summary: 'It has grown since the base commit',
  canBeSilenced: false,
};
