import type { Plugin } from '../plugin';

export const kustomizePlugin: Plugin = { source: 'kustomize' };
