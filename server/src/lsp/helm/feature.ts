import type { Feature } from '../feature';

export const helmFeature: Feature = {};
