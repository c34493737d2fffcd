/** Keeping fixes in `.kubefit.yaml`, so that they can be made again after the next build. */
import { dirname } from 'node:path';
import { OBJECT_FIXES } from '../../fixes/all';
import { fieldsFor, isAsked, type FixSettings } from '../../fixes/settings';
import { withRecordings, type Recording } from '../../fixes/record';
import { groupBy } from '../../core/model/group-by';
import { isCrd, labelOf } from '../../core/model/identity';
import type { Mapping } from '../../core/model/value';
import { relativePosix } from '../../host/paths';
import { configPathFor, editConfig } from '../../settings/edit';
import type { Project } from '../project';
import type { FileFix } from './fix-file';
import type { FixRequest, ObjectResult } from './fix-objects';
import { missingFields } from './object-pass';
import type { FileChange } from './offer';
import { recordedFixes, recordedSource } from './reach';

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
    const { value } = result.object;
    const known = recordedSource(project, { file, value });
    // The entry of this name is taken by another release.
    if (!isKept || (known && !recordedFixes(project, file, value))) return [];
    const isFirstFit = !known && isCrd(value) && result.settings.fit;
    const source = isFirstFit ? relativePosix(dirname(configPathFor(project, file)), file) : undefined;
    return {
      file,
      object: value,
      added: { ...askedOf(result, settings), fitFor, source, fitted: result.record },
      budget,
    };
  });
}

/** For each settings file that changes. Of several copies of an object, the first one counts. */
export function recordingEdits(project: Project, entries: readonly Entry[]): FileChange[] {
  const changes = [...groupBy(entries, ({ file }) => configPathFor(project, file)).values()].map((sharing) => {
    const firsts = [...groupBy(sharing, ({ object }) => labelOf(object)).values()].map(([first]) => first);
    const recordings = firsts.map(
      (entry): Recording => ({ ...entry, known: recordedFixes(project, entry.file, entry.object) ?? {} }),
    );
    return editConfig(project, sharing[0].file, (config) => withRecordings(config, recordings));
  });
  return changes.filter(({ edits }) => edits.length > 0);
}
