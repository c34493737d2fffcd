import type { Plugin } from '../plugin';

export const fixPlugin: Plugin = {};
