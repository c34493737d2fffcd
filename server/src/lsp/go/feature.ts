import type { Feature } from '../feature';

export const goFeature: Feature = {};
