/** The fixes for a place in a document: listed cheaply, and worked out when one is chosen. */
import { TextBuffer } from '../../core/text/buffer';
import type { Range } from '../../core/text/location';
import type { Task } from '../../host/task';
import { listFixes } from '../fix/list';
import type { FileChange, FixChoice, FixOffer } from '../fix/offer';
import { planFix } from '../fix/plan';
import type { Project } from '../project';
import type { InRange } from './questions';
import { snapshotOf } from './snapshots';

export type ActionChoice = FixChoice;
export type ActionOffer = FixOffer;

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

export async function listActions(project: Project, { file, range }: InRange): Promise<ActionOffer[]> {
  const snapshot = snapshotOf(project, file);
  const offers = snapshot ? await listFixes(snapshot, range) : [];
  return offers.filter(({ isInBulb, kind }) => isInBulb || kind === 'source.fixAll.kubefit');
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

export async function resolveAction(project: Project, choice: ActionChoice, task: Task): Promise<ResolvedAction> {
  const { changes, consequence } = await planFix(project, choice, task);
  return { changes: changes.map((change) => documentChange(project, change)), confirm: consequence };
}
