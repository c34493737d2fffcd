import type { Plugin } from '../plugin';

export const goPlugin: Plugin = { source: 'go' };
