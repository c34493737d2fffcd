/** A delivery: these inputs, with these parameters, applied by this tool in this mode, and the place that says so. */
import type { ApplyMode } from '../core/measure/limits';
import type { SourceKind, SourceObject } from '../core/model/source';
import type { Mapping } from '../core/model/value';
import type { Gap } from '../deployers/gap';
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
  /** The name of the applier, where a delivery is declared. */
  readonly by?: string;
  readonly namespace?: string;
  /** The object with what that tool adds to it. */
  readonly value?: Mapping;
  /** The tool never sends it to a cluster. */
  readonly isLeftOut?: boolean;
  /** Why `value` is only an estimate. */
  readonly caveat?: string;
}

export function asDeployed(object: SourceObject, deployment: Deployment | undefined): SourceObject {
  if (!deployment?.value) return object;
  const { value, caveat } = deployment;
  return {
    ...object,
    value,
    ...(caveat !== undefined && object.certainty === 'exact' && { certainty: 'estimate', caveat }),
  };
}

/** The tool that applies a delivery's objects. */
export interface Applier {
  /** Such as `Argo CD Application web`. */
  readonly name: string;
  /** Appliers of one variant give the same modes, and objects that differ only by the names in them. */
  readonly variant: string;
  deploy(object: SourceObject): Deployment;
}

/** The files whose objects a delivery applies. */
export interface Reach {
  /** Files, or folders with what is in them. */
  readonly paths: readonly string[];
  covers(file: string, kind: SourceKind): boolean;
}

/** One that a source finds among its files. The flags, the settings and the Makefile say how it is applied. */
export interface Delivery {
  readonly inputs: Inputs;
  /** Nothing asks for it: it stands in for the deliveries that a deployer may declare of the same path. */
  readonly isDefault?: boolean;
}

/** One that an object in the repository asks for. Plain manifests need no rendering: its reach is all there is to them. */
export interface Ordered {
  /** Absent where kubefit cannot render it, as with a plugin. */
  readonly inputs?: Inputs;
  readonly applier: Applier;
  readonly reach: Reach;
  /** Why it may be rendered otherwise than `inputs` say. */
  readonly doubt?: Gap;
}

export interface Declared extends Ordered {
  readonly declaration: SourceObject;
}

/** What comes of one declaration. */
export interface Orders {
  readonly deliveries: readonly Ordered[];
  /** For each part of it that cannot be followed. */
  readonly gaps: readonly Gap[];
}

/** Where a declaration stands. */
export interface Context {
  readonly file: string;
  /** The object that it refers to by name, as it would be in the cluster. */
  named(kind: string, name: string, namespace: string): Promise<Mapping | undefined>;
}
