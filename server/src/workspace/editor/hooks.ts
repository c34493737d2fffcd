import type { Analysis } from '../../rules/analysis';
import type { Report } from '../../rules/judge';
import type { TextBuffer } from '../../core/text/buffer';
import type { TextEdit } from '../../core/text/edit';
import type { Location, Position, Range } from '../../core/text/location';
import type { Project } from '../project';

/** An open document, with the analysis of exactly this text. */
export interface Snapshot {
  readonly project: Project;
  readonly file: string;
  readonly text: TextBuffer;
  readonly analysis: Analysis;
}

export interface Hint {
  readonly position: Position;
  readonly label: string;
}

export interface Hover {
  /** With `escapeMarkdown` on all that comes from the user's files. */
  readonly markdown: string;
  readonly range?: Range;
}

/** Offsets are in the file's present text, which is empty for a file that is yet to be made. */
export interface FileChange {
  readonly file: string;
  readonly edits: readonly TextEdit[];
  /** Deletes the file instead. */
  readonly remove?: true;
}

export interface Resolution {
  readonly changes: readonly FileChange[];
  /** The editor shows the changes under this text, and asks before it makes them. */
  readonly confirm?: string;
}

/** Cheap to list: the work is in `resolve`. */
export interface Action {
  readonly title: string;
  readonly kind: 'quickfix' | 'refactor.rewrite' | 'refactor.extract' | 'refactor.inline' | 'source.fixAll.kubefit';
  /** The diagnostics that it answers. */
  readonly codes?: readonly string[];
  readonly isPreferred?: boolean;
  /** An error's message is shown to the user. */
  resolve(): Promise<Resolution> | Resolution;
}

type Answer<Item> = Promise<readonly Item[]> | readonly Item[];

/** Every hook is asked about every document, so each first decides cheaply whether it has anything to say. */
export interface EditorHooks {
  hints?(snapshot: Snapshot, range: Range): Answer<Hint>;
  hovers?(snapshot: Snapshot, position: Position): Answer<Hover>;
  actions?(snapshot: Snapshot, range: Range): Answer<Action>;
  definitions?(snapshot: Snapshot, position: Position): Answer<Location>;
}

/** The objects that are written in these lines of the document. */
export function reportsIn({ file, analysis }: Snapshot, { start, end }: Range): Report[] {
  return analysis.reports.filter(({ object }) => {
    const extent = object.origin.extent;
    return extent.file === file && extent.range.start.line <= end.line && extent.range.end.line >= start.line;
  });
}
