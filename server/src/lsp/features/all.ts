import { argocdFeature } from '../argocd/feature';
import type { Feature } from '../feature';
import { fixFeature } from '../fix/feature';
import { goFeature } from '../go/feature';
import { helmFeature } from '../helm/feature';
import { applyModeFeature } from './apply-mode';
import { hintsFeature } from './hints';
import { hoverFeature } from './hover';

/** Actions are offered in this order. */
export const FEATURES: readonly Feature[] = [
  hintsFeature,
  hoverFeature,
  fixFeature,
  goFeature,
  helmFeature,
  argocdFeature,
  applyModeFeature,
];
