import type { Plugin } from '../plugin';

export const copiesPlugin: Plugin = {};
