import { argocdPlugin } from '../deployers/argocd/plugin';
import { copiesPlugin } from './copies/plugin';
import { goPlugin } from '../sources/go/plugin';
import { helmPlugin } from '../sources/helm/plugin';
import { kustomizePlugin } from '../sources/kustomize/plugin';
import type { Plugin } from './plugin';

/** Hooks run in this order. Argo CD's apply mode outranks a chart's, and copies are folded together last. */
export const PLUGINS: readonly Plugin[] = [argocdPlugin, goPlugin, helmPlugin, kustomizePlugin, copiesPlugin];
