/** What the server and the extension say to each other beyond standard LSP. docs/language-server.md describes it. */

export type ApplyMode = 'client-side' | 'server-side' | 'create';
export type Certainty = 'exact' | 'estimate' | 'at-least';

export interface LimitUse {
  name: string;
  bytes: number;
  used: number;
}

export interface ModeSizes {
  outcome: string;
  /** The limit it fails, else the nearest. */
  limit: LimitUse;
  requestBytes: number;
  storedBytes: number;
  certainty: Certainty;
}

/** What a meter shows: the worst of the modes that the object is applied in. */
export interface Meter {
  level: 'ok' | 'warning' | 'error';
  mode: ApplyMode;
  limit: LimitUse;
  /** Of `limit.used`. */
  certainty: Certainty;
}

/** The nearer of the two limits on the cost of a CRD's validation rules, in the version that fares worst. */
export interface CostMeter {
  level: Meter['level'];
  name: string;
  /** In digits, since it reaches 2^64 − 1. */
  cost: string;
  limit: number;
  certainty: Certainty;
  version: string;
  kubernetesVersion: string;
}

/** Lines start at 1. */
export interface ObjectSizes {
  file: string;
  line: number;
  endLine: number;
  apiVersion: string;
  kind: string;
  name: string;
  namespace?: string;
  source: string;
  certainty: Certainty;
  /** Why the figures are not exact. */
  caveat?: string;
  jsonBytes: number;
  annotationBytes: number;
  apply: ApplyMode[];
  /** Where the apply mode came from, as a phrase: "the default", "paths in .kubefit.yaml". */
  applySource: string;
  modes: Record<ApplyMode, ModeSizes>;
  meter: Meter;
  /** For a CRD that has validation rules. */
  costMeter?: CostMeter;
  repeatedBytes: number;
  duplicateGroups: number;
  stale: boolean;
  /** The lines of the notified document that belong to it, where that is not `line..endLine`: Go helper types, a kustomization's entries. */
  spans?: { line: number; endLine: number }[];
  /** The figures are of what a controller will write into the object, such as an Application's status. */
  forecast?: boolean;
}

export interface ReleaseSizes {
  chart: string;
  secretBytes: number;
  outcome: string;
  limit: LimitUse;
  level: Meter['level'];
}

/** Notification, after each analysed version of an open document. */
export const SIZES = 'kubefit/sizes';
export interface SizesParams {
  uri: string;
  version: number;
  objects: ObjectSizes[];
  /** For a `Chart.yaml`. */
  releases?: ReleaseSizes[];
  /** Why a Kubernetes file, or part of it, has no figures. */
  unmeasured?: string;
}

export interface Position {
  line: number;
  character: number;
}

export interface Place {
  uri: string;
  range: { start: Position; end: Position };
}

/** An object of a file, by its index in `SizesParams.objects`. */
export interface ObjectReference {
  uri: string;
  index: number;
  /** As a `WorkspaceResult` gives it: the index is among that scan's objects of the file, which need not be open. */
  from?: 'scan';
}

/** Request: the objects of a file, each with its heaviest fields. */
export const OUTLINE = 'kubefit/outline';
export interface OutlineParams {
  uri: string;
}
export interface OutlineObject<Where = Place> {
  kind: string;
  name: string;
  meter: Meter;
  place: Where;
  fields: { field: string; typeName?: string; bytes: number; copies: number; place?: Where }[];
}

/**
 * Request, with standard work-done progress and cancellation: every object under the workspace folders. With a
 * `partialResultToken` the objects come as pieces of `{ objects }`, and the response has none.
 */
export const WORKSPACE = 'kubefit/workspace';
export interface WorkspaceResult {
  objects: ScannedObject[];
  releases: (ReleaseSizes & { uri: string })[];
  problems: { place: Place; message: string }[];
}

export interface ScannedObject extends ObjectSizes, ObjectReference {
  /** Such as `Argo CD Application web`. */
  deployedBy?: string;
  /** The URI of the `Chart.yaml` or kustomization that it is rendered from. */
  builtFrom?: string;
  /** For a CRD that is in several places. Its copies have the same `group`, and one of them is where it is written. */
  copy?: { group: number; isSource: boolean };
}

/** Notification without parameters: files changed, on disk or in the editor, so the last `WorkspaceResult` is outdated. */
export const WORKSPACE_CHANGED = 'kubefit/workspaceChanged';

/** Request with an `ObjectReference`: a self-contained treemap page, or null where the object is gone. */
export const TREEMAP = 'kubefit/treemap';
export interface TreemapResult {
  title: string;
  html: string;
}

/** Request: where a value of an object was written, or null. */
export const LOCATE = 'kubefit/locate';
export interface LocateParams extends ObjectReference {
  path: (string | number)[];
}

/** A fix for one version of a document. */
export interface FixReference {
  uri: string;
  version: number;
  title: string;
  /** Why it cannot work, and what would. */
  disabled?: string;
  /** The server's own business. */
  choice: unknown;
}

/** The server's commands behind code actions: with a `FixReference`, and with a `Place`. */
export const APPLY_ACTION = 'kubefit.applyAction';
export const COMPARE_ACTIONS = 'kubefit.compareActions';

/** Request with a `Place`: every fix for it, best first, as `FixReference`s. */
export const FIXES = 'kubefit/fixes';

/** Request with a `FixReference`: what it would do. It changes nothing. */
export const PLAN_FIX = 'kubefit/planFix';
export interface FixOutcome {
  changes: ChangedFile[];
  /** What to say once it is made: before and after, and what was changed. */
  report: string;
  /** The present size against its limit. This and the next three are phrases. */
  now?: string;
  saves?: string;
  result?: { level: Meter['level']; text: string };
  loss: string;
  /** What the user must see before agreeing. */
  consequence?: string;
}
export interface ChangedFile {
  uri: string;
  /** Null where the file is not open. */
  version: number | null;
  type: 'edit' | 'create' | 'delete';
  edits: { range: Place['range']; newText: string }[];
}

/** Notification from the client, without parameters: the user has come to trust the workspace. */
export const TRUST_GRANTED = 'kubefit/trustGranted';

export interface InitializationOptions {
  /** Whether helm, kustomize and kubectl may be run on the workspace's files. True where absent. */
  trusted?: boolean;
  /** Whether they may fetch missing chart dependencies and remote bases. False where absent. */
  allowFetch?: boolean;
  /** The URI of the folder with one page per diagnostic code. The server's own copy where absent. */
  rulesUri?: string;
}
