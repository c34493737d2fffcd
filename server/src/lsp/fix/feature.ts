import type { Feature } from '../feature';

export const fixFeature: Feature = {};
