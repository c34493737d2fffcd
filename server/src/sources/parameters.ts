/** What a delivery may say about how its inputs are rendered. Plain data; paths are absolute. */
import type { Plain } from '../core/model/plain';

/** Each replaces what the flags and `.kubefit.yaml` say. */
export interface ChartParameters {
  readonly releaseName?: string;
  readonly namespace?: string;
  readonly valuesFiles?: readonly string[];
  /** YAML texts, applied after the files. */
  readonly values?: readonly string[];
  /** `KEY=VALUE`, as for `--set` and `--set-string`. They change the objects, but are not counted in the record. */
  readonly set?: readonly string[];
  readonly setString?: readonly string[];
}

export interface KustomizeParameters {
  /** Fields that a deployer sets in the top kustomization before the build. */
  readonly edits?: Readonly<Record<string, Plain | undefined>>;
}

export interface GoParameters {
  /** Those with a `+groupName` marker. */
  readonly groupFiles?: readonly string[];
  /** These bring the CRDs that their types are part of. */
  readonly namedFiles?: readonly string[];
}

export interface Parameters {
  readonly go?: GoParameters;
  readonly chart?: ChartParameters;
  readonly kustomize?: KustomizeParameters;
  /** The user named the file outright, so it is read whatever it holds. */
  readonly isNamed?: boolean;
}
