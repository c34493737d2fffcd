/** A delivery: these inputs, with these parameters, applied by this tool in this mode, and the place that says so. */
import type { ApplyMode } from '../core/measure/limits';
import type { SourceKind, SourceObject } from '../core/model/source';
import type { Mapping } from '../core/model/value';
import type { Parameters } from '../sources/parameters';

/** What a source renders. Plain data, so equal inputs are rendered once. */
export interface Inputs {
  readonly source: SourceKind;
  /** Absolute: a file of manifests, a chart's folder, a kustomization's file. */
  readonly path: string;
  readonly parameters?: Parameters;
  /** The files that a check covers, where those are not all that is rendered. */
  readonly only?: readonly string[];
}

/** How one object is applied. */
export interface Deployment {
  readonly apply: readonly ApplyMode[];
  /** As a phrase after "from": `the Argo CD Application web`. */
  readonly source: string;
  readonly namespace?: string;
  /** The object with what that tool adds to it. */
  readonly value?: Mapping;
}

/** The tool that applies a delivery's objects. */
export interface Applier {
  /** As a phrase: `the Argo CD Application web`. */
  readonly name: string;
  /** Appliers of one variant give the same modes, and objects that differ only by the names in them. */
  readonly variant: string;
  deploy(object: Mapping): Deployment;
}

/** The files whose objects a delivery applies. */
export interface Reach {
  /** Files, or folders with what is in them. */
  readonly paths: readonly string[];
  covers(file: string, kind: SourceKind): boolean;
}

export interface Delivery {
  readonly inputs: Inputs;
  /** Nothing asks for it: it stands in for the deliveries that a deployer may declare of the same path. */
  readonly isDefault?: boolean;
}

/** One that an object in the repository asks for. */
export interface Ordered extends Delivery {
  readonly applier: Applier;
  readonly reach: Reach;
}

export interface Declared extends Ordered {
  readonly declaration: SourceObject;
}
