/** Keeping fixes in `.kubefit.yaml`, so that they can be made again after the next build. */
import { OBJECT_FIXES } from '../../fixes/all';
import { fieldsFor, isAsked, type FixSettings } from '../../fixes/settings';
import { withRecording, type Recording } from '../../fixes/record';
import { groupBy } from '../../core/model/group-by';
import { labelOf } from '../../core/model/identity';
import type { Mapping } from '../../core/model/value';
import { configPathFor, editConfig } from '../../settings/edit';
import type { Project } from '../project';
import type { FileFix } from './fix-file';
import { recordedFixes, type FixRequest, type ObjectResult } from './fix-objects';
import { missingFields } from './object-pass';
import type { FileChange } from './offer';

export interface Entry {
  /** The file that the object is in. */
  readonly file: string;
  readonly object: Mapping;
  readonly added: FixSettings;
  readonly budget?: number;
}

/** Without the fields that this object lacks. */
function askedOf(result: ObjectResult, settings: FixSettings): FixSettings {
  const missing = new Set(missingFields(result).map(({ field }) => field));
  const lists = OBJECT_FIXES.filter(({ takesField }) => takesField).map((fix) => {
    const found = fieldsFor(fix, settings).filter((field) => !missing.has(field));
    return [fix.key, found.length > 0 ? found : undefined] as const;
  });
  return { ...settings, ...Object.fromEntries(lists) };
}

/** A fit is always recorded, with the fixes that it was made after: its next run needs them. */
export function entriesToRecord(
  project: Project,
  file: string,
  { objects }: FileFix,
  { settings = {}, budget }: FixRequest = {},
  recordsAll = false,
): Entry[] {
  const fitFor = settings.fit ? project.options.apply : undefined;
  return objects.flatMap((result) => {
    const wasChanged = result.value !== result.object.value;
    const wasRewritten = OBJECT_FIXES.some((fix) => !fix.change && isAsked(fix, result.settings));
    const isKept = recordsAll ? wasChanged || wasRewritten : wasChanged && result.settings.fit;
    const added = { ...askedOf(result, settings), fitFor, fitted: result.record };
    return isKept ? { file, object: result.object.value, added, budget } : [];
  });
}

/** For each settings file that changes. Of several copies of an object, the first one counts. */
export function recordingEdits(project: Project, entries: readonly Entry[]): FileChange[] {
  const changes = [...groupBy(entries, ({ file }) => configPathFor(project, file)).values()].map((sharing) => {
    const firsts = [...groupBy(sharing, ({ object }) => labelOf(object)).values()].map(([first]) => first);
    const recordings = firsts.map(
      (entry): Recording => ({ ...entry, known: recordedFixes(project, entry.file, entry.object) ?? {} }),
    );
    return editConfig(project, sharing[0].file, (config) => recordings.reduce(withRecording, config));
  });
  return changes.filter(({ edits }) => edits.length > 0);
}
