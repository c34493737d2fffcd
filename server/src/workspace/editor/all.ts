import { argocdFeature } from '../../deployers/argocd/editor/feature';
import type { Feature } from './feature';
import { fixFeature } from '../fix/editor/feature';
import { goFeature } from '../../sources/go/editor/feature';
import { helmFeature } from '../../sources/helm/editor/feature';
import { applyModeFeature } from '../../fixes/apply-mode';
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
