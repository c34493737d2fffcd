import type { Feature } from '../feature';

export const argocdFeature: Feature = {};
