/** The fixes for a place in a document: listed cheaply, and worked out when one is chosen. */
import { TextBuffer } from '../../core/text/buffer';
import type { Range } from '../../core/text/location';
import { InputError } from '../../host/errors';
import type { Project } from '../project';
import type { Action, FileChange } from './hooks';
import type { InRange } from './questions';
import { gather } from './snapshots';

export interface ActionChoice extends InRange {
  readonly title: string;
  readonly kind: Action['kind'];
}

export interface ActionOffer extends Omit<Action, 'resolve'> {
  readonly choice: ActionChoice;
}

/** A `FileChange` in lines and columns. */
export interface DocumentChange {
  readonly file: string;
  readonly type: 'edit' | 'create' | 'delete';
  readonly edits: readonly { readonly range: Range; readonly newText: string }[];
}

export interface ResolvedAction {
  readonly changes: readonly DocumentChange[];
  readonly confirm?: string;
}

function actionsIn(project: Project, { file, range }: InRange): Promise<Action[]> {
  return gather(project, file, (hooks, snapshot) => hooks.actions?.(snapshot, range));
}

export async function listActions(project: Project, place: InRange): Promise<ActionOffer[]> {
  return (await actionsIn(project, place)).map(({ title, kind, codes, isPreferred }) => ({
    title,
    kind,
    codes,
    isPreferred,
    choice: { ...place, title, kind },
  }));
}

function documentChange({ files }: Project, { file, edits, remove }: FileChange): DocumentChange {
  if (remove) return { file, type: 'delete', edits: [] };
  const exists = files.stamp(file) !== undefined;
  const text = exists ? files.buffer(file) : TextBuffer.of('');
  return {
    file,
    type: exists ? 'edit' : 'create',
    edits: edits.map((edit) => ({ range: text.rangeOf(edit), newText: edit.text })),
  };
}

export async function resolveAction(project: Project, choice: ActionChoice): Promise<ResolvedAction> {
  const action = (await actionsIn(project, choice)).find(
    ({ title, kind }) => title === choice.title && kind === choice.kind,
  );
  if (!action) throw new InputError('The files have changed since this fix was offered.');
  const { changes, confirm } = await action.resolve();
  return {
    changes: changes
      .filter(({ edits, remove }) => remove ?? edits.length > 0)
      .map((change) => documentChange(project, change)),
    confirm,
  };
}
