import type { Plugin } from '../plugin';

export const helmPlugin: Plugin = { source: 'helm' };
