/** The edits of a code action, worked out when it is chosen. */
import type { FixSettings } from '../../../fixes/settings';
import { coalesce } from '../../../core/text/coalesce';
import type { ManifestObject } from '../../../core/yaml/objects';
import { fixFile, type FileFix } from '../fix-file';
import type { FixRequest } from '../fix-objects';
import { recordingEdits } from '../recording';
import { sourceOf } from '../source';
import { Task } from '../../../host/task';
import type { FileChange, Resolution, Snapshot } from '../../editor/hooks';

/** An editor copies the whole text for each edit, so their number times its length is what a fix costs there. */
const EDIT_WORK = 20_000_000;
const MOST_EDITS = 200;

async function fixed({ project, file }: Snapshot, request: FixRequest): Promise<{ fix: FileFix; change: FileChange }> {
  const source = sourceOf(project, file, project.files.yaml(file));
  const fix = await fixFile(project, source, request, new Task());
  const text = project.files.buffer(file);
  return {
    fix,
    change: {
      file,
      edits: coalesce(text, fix.edits, Math.max(1, Math.min(MOST_EDITS, Math.floor(EDIT_WORK / text.length)))),
    },
  };
}

export function isSameObject(a: ManifestObject, b: ManifestObject): boolean {
  return a.document.start === b.document.start && a.placed.start === b.placed.start;
}

/** Without `settings`, the recorded fixes. Throws the reason where a fix is declined. */
export async function resolveFix(
  snapshot: Snapshot,
  object: ManifestObject,
  settings: FixSettings | undefined,
  records: boolean,
): Promise<Resolution> {
  const { fix, change } = await fixed(snapshot, { settings, includes: (other) => isSameObject(other, object) });
  const [result] = fix.objects;
  if (fix.edits.length === 0)
    throw result?.declined[0] ?? new Error(fix.summaries[0] ?? 'There is nothing left for this fix to change.');
  const added = { ...settings, fitted: result?.record };
  return {
    changes: [
      change,
      ...(records ? recordingEdits(snapshot.project, [{ file: snapshot.file, object: object.value, added }]) : []),
    ],
  };
}

/** Runs on save, so it passes in silence over what it cannot do. */
export async function resolveFixAll(snapshot: Snapshot): Promise<Resolution> {
  return { changes: [(await fixed(snapshot, { keepsValidation: true })).change] };
}
