/**
 * What a feature adds to kubefit. Each is one value, listed in `features.ts`. Its hooks run often, so each first
 * decides cheaply whether it has anything to do, and only then loads its code.
 */
import type { SourceKind, SourceObject } from '../core/model/source';
import type { Mapping, Value } from '../core/model/value';
import type { Task } from '../host/task';
import type { Table } from '../report/table';
import type { Analysis, Release } from '../rules/analysis';
import type { Code } from '../rules/code';
import type { Finding } from '../rules/finding';
import type { Report } from '../rules/judge';
import type { Rule } from '../rules/subject';
import type { Flag, Setting } from '../settings/declare';
import type { Context, Delivery, Deployment, Inputs, Orders, Reach } from './delivery';
import type { EditorHooks } from './editor/hooks';
import type { ProjectFix } from './fix/project-fix';
import type { JudgeOptions, Project, ProjectOptions } from './project';
import type { Selection } from './select';

export interface Feature {
  /** Its heading in the list of codes. */
  readonly title: string;
  /** Those that none of its rules declares. */
  readonly codes?: readonly Code[];
  readonly rules?: readonly Rule[];
  /** Its keys in `.kubefit.yaml`. Read one with `project.setting`, or in a rule with `policy.choices`. */
  readonly settings?: readonly Setting[];
  /** Read one with `project.flag`, or in a rule with `policy.choices`. */
  readonly flags?: readonly Flag[];
  /** Besides those that change one object, which `fixes/all.ts` lists. */
  readonly fixes?: readonly ProjectFix[];
  readonly source?: Source;
  readonly deployer?: Deployer;
  /** Over the whole result, after judging. `openFile` is set where that is one editor document's. */
  review?(project: Project, analysis: Analysis, task: Task, openFile?: string): Promise<Analysis>;
  readonly editor?: readonly EditorHooks[];
  /** Undefined where it has nothing to show of these objects. */
  presenterOf?(reports: readonly Report[]): Promise<Presenter> | undefined;
}

/** An object, and what it was at the base, unless it is new. */
export type Compared = readonly [report: Report, base: Report | undefined];

/** Adds to the results of `check` and `explain`. */
export interface Presenter {
  checkTables(reports: readonly Report[], changed: readonly Compared[], listsAll: boolean): Table[];
  explainTables(report: Report): Table[];
  /** Plain fields for the object's `growth` in JSON. */
  growthOf(compared: Compared): object;
}

export interface Found {
  /** Files that are accounted for, and so are not offered to later sources. */
  readonly claimed: ReadonlySet<string>;
  readonly deliveries: readonly Delivery[];
  readonly findings?: readonly Finding[];
}

export interface Rendered {
  readonly objects: readonly SourceObject[];
  /** Those that belong to no one object. */
  readonly findings: readonly Finding[];
  readonly releases?: readonly Release[];
  /** The paths of other inputs that went into it, such as a kustomization's bases. */
  readonly parts?: readonly string[];
  /** The files and folders that it depends on, absent ones too. Without this, it may depend on any. */
  readonly reads?: readonly string[];
}

/** Turns files into objects. */
export interface Source {
  readonly kind: SourceKind;
  /** Its files among those that no earlier source has claimed. Where `--sources` leaves it out, it only claims. */
  find(project: Project, selection: Selection, task: Task): Promise<Found | undefined>;
  /** A failure is among the findings. */
  render(project: Project, inputs: Inputs, task: Task): Promise<Rendered>;
  /** The files whose objects go into a rendering. A source that has this is rendered in search of declarations. */
  reachOf?(project: Project, inputs: Inputs): Promise<Reach>;
  /** In place of `project.judge`, for the objects that it rendered. */
  judge?(project: Project, object: SourceObject, options: JudgeOptions): Promise<Report>;
  /** How an object that lies among its files is applied, where no deployer says. */
  deploymentOf?(project: Project, object: SourceObject): Deployment | undefined;
  /**
   * For an editor, after every keystroke. Undefined leaves the file to the next source. Slow work goes on in the
   * background, and ends with `project.announceOutdated`.
   */
  analyseOpenFile(project: Project, file: string, task: Task): Promise<Analysis | undefined>;
  /** Whether an open file's figures come from running a program. An editor leaves such a file to its worker. */
  needsRendering?(project: Project, file: string): boolean;
  /** Whether a keystroke in `changed` can alter the analysis of `other`. Saving a file outdates all others anyway. */
  affects?(changed: string, other: string): boolean;
}

/** The objects by which a tool is told what to deploy, such as Applications. */
export interface Declarations {
  /** Whether a file's text is worth parsing in search of them. */
  mayBeIn(text: string, options: ProjectOptions): boolean;
  includes(object: Value): boolean;
  /** Throws a `ConfigError`. */
  follow(project: Project, declaration: Mapping, context: Context): Promise<Orders>;
}

/** Says how objects reach a cluster. */
export interface Deployer {
  readonly declarations?: Declarations;
  /** What is done to an object before any tool applies it, such as decrypting it. */
  beforeApplying?(object: SourceObject): SourceObject;
  /** Weaker evidence, for an object of which no flag, setting, delivery or source speaks. */
  infer?(project: Project, object: SourceObject): Deployment | undefined;
  /** Whether `infer` may read this file, so that a keystroke in it outdates the others. */
  infersFrom?(file: string): boolean;
}
