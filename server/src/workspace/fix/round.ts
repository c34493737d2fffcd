/** The changes that were planned on one text of each file, and can be made together. */
import type { TextEdit } from '../../core/text/edit';
import type { Drafts } from './drafts';
import type { FileChange } from './offer';

interface Taken extends FileChange {
  readonly edits: TextEdit[];
  /** Where the last of them ends. Objects come in the order of their file, so most new edits lie past it. */
  readonly end: number;
}

function touches({ edits, end }: Taken, edit: TextEdit): boolean {
  return edit.start <= end && edits.some((other) => other.start <= edit.end && edit.start <= other.end);
}

export class Round {
  private readonly taken = new Map<string, Taken>();

  /** False where they must be planned again, after the others. Only the objects of one file are known to stay apart. */
  take(changes: readonly FileChange[], ownFile: string): boolean {
    const clashes = ({ file, edits }: FileChange): boolean => {
      const earlier = this.taken.get(file);
      return !!earlier && (file !== ownFile || edits.some((edit) => touches(earlier, edit)));
    };
    if (changes.some(clashes)) return false;
    for (const change of changes) {
      const { edits = [], end = -1 } = this.taken.get(change.file) ?? {};
      for (const edit of change.edits) edits.push(edit);
      const last = change.edits.reduce((most, edit) => Math.max(most, edit.end), end);
      this.taken.set(change.file, { ...change, edits, end: last });
    }
    return true;
  }

  /** Returns the files that it changed. */
  applyTo(drafts: Drafts): string[] {
    for (const change of this.taken.values()) drafts.apply(change);
    if (this.taken.size > 0) drafts.show();
    return [...this.taken.keys()];
  }
}
