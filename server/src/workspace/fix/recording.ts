/** Keeping fixes in `.kubefit.yaml`, so that they can be made again after the next build. */
import type { FixSettings } from '../../fixes/settings';
import { withRecording, type Recording } from '../../fixes/record';
import { groupBy } from '../../core/model/group-by';
import { labelOf } from '../../core/model/identity';
import type { Mapping } from '../../core/model/value';
import type { TextEdit } from '../../core/text/edit';
import { configPathFor, editConfig } from '../../settings/edit';
import type { Project } from '../project';
import { recordedFixes } from './fix-objects';

export interface Entry {
  /** The file that the object is in. */
  readonly file: string;
  readonly object: Mapping;
  readonly added: FixSettings;
  readonly budget?: number;
}

/** For each settings file that changes. Of several copies of an object, the first one counts. */
export function recordingEdits(project: Project, entries: readonly Entry[]): { file: string; edits: TextEdit[] }[] {
  const changes = [...groupBy(entries, ({ file }) => configPathFor(project, file)).values()].map((sharing) => {
    const firsts = [...groupBy(sharing, ({ object }) => labelOf(object)).values()].map(([first]) => first!);
    const recordings = firsts.map(
      (entry): Recording => ({ ...entry, known: recordedFixes(project, entry.file, entry.object) ?? {} }),
    );
    return editConfig(project, sharing[0]!.file, (config) => recordings.reduce(withRecording, config));
  });
  return changes.filter(({ edits }) => edits.length > 0);
}
