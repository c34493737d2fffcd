import { cel } from './cel/feature';
import { argocd } from './deployers/argocd/feature';
import { flux } from './deployers/flux/feature';
import { makefile } from './deployers/makefile/feature';
import { sops } from './deployers/sops/feature';
import { lengths } from './lengths/feature';
import { go } from './sources/go/feature';
import { helm } from './sources/helm/feature';
import { kustomize } from './sources/kustomize/feature';
import { manifests } from './sources/manifests/feature';
import { upgrades } from './workspace/base/feature';
import { copies } from './workspace/copies/feature';
import type { Feature } from './workspace/feature';
import { leniency } from './workspace/leniency/feature';
import { sizes } from './workspace/sizes';

/** Hooks run in this order: manifests are what no other source claims, and copies are folded together last. */
export const FEATURES: readonly Feature[] = [
  sizes,
  lengths,
  upgrades,
  go,
  helm,
  kustomize,
  manifests,
  makefile,
  argocd,
  flux,
  sops,
  cel,
  copies,
  leniency,
];
