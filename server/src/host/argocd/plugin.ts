import type { Plugin } from '../plugin';

export const argocdPlugin: Plugin = {};
