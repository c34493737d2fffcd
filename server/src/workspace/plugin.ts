import type { ApplyMode } from '../core/measure/limits';
import type { SourceKind, SourceObject } from '../core/model/source';
import type { Mapping } from '../core/model/value';
import type { Analysis } from '../rules/analysis';
import type { Project } from './project';
import type { Task } from '../host/task';

/** The files that a check covers. All paths are absolute. */
export interface Selection {
  /** What the user named: files and folders. */
  readonly roots: readonly string[];
  /** The named files, and every file in the named folders that is not skipped, of any type. */
  readonly files: readonly string[];
  /** Set where this is one editor document, after a keystroke. */
  readonly openFile?: string;
}

export interface Claim {
  readonly analysis: Analysis;
  /** Files that are accounted for, and so are not also read as plain manifests. */
  readonly claimed: ReadonlySet<string>;
}

/** What is known about the tool that applies an object. */
export interface Deployment {
  readonly apply: readonly ApplyMode[];
  /** As a phrase after "from": `the Argo CD Application web`. */
  readonly source: string;
  readonly namespace?: string;
  /** The object with what that tool adds to it. */
  readonly value?: Mapping;
}

/**
 * A kind of source, or a step over the results of all. Every hook runs often, so each first decides cheaply whether it
 * has anything to do, and only then loads its code.
 */
export interface Plugin {
  /** `--sources` turns the two `analyse` hooks off by this name. */
  readonly source?: SourceKind;
  /** For the command line and the workspace view. */
  analyseFiles?(project: Project, selection: Selection, task: Task): Promise<Claim | undefined>;
  /**
   * For an editor, after every keystroke. Undefined leaves the file to the next plugin, and at last to the manifest
   * reader. Slow work goes on in the background, and ends with `project.announceOutdated`.
   */
  analyseOpenFile?(project: Project, file: string, task: Task): Promise<Analysis | undefined>;
  /** Whether a keystroke in `changed` can alter the analysis of `other`. Saving a file outdates all others anyway. */
  affects?(project: Project, changed: string, other: string): boolean;
  /** Before any object of `selection` is judged: a chance to load what `deployment` needs. */
  prepare?(project: Project, selection: Selection, task: Task): Promise<void>;
  deployment?(project: Project, object: SourceObject): Deployment | undefined;
  /** Over the whole result. `openFile` is set where that is one editor document's. */
  refine?(project: Project, analysis: Analysis, task: Task, openFile?: string): Promise<Analysis>;
}
