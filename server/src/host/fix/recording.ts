/** Keeping fixes in `.kubefit.yaml`, so that they can be made again after the next build. */
import type { FixSettings } from '../../engine/config/fix';
import { withRecording, type Recording } from '../../engine/fix/record';
import { labelOf } from '../../engine/model/identity';
import type { Mapping } from '../../engine/model/value';
import type { TextEdit } from '../../engine/text/edit';
import { configPathFor, editConfig } from '../config-edit';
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
  const byConfig = new Map<string, { file: string; recordings: Map<string, Recording> }>();
  for (const { file, object, added, budget } of entries) {
    const path = configPathFor(project, file);
    const { recordings } = byConfig.get(path) ?? byConfig.set(path, { file, recordings: new Map() }).get(path)!;
    if (!recordings.has(labelOf(object))) recordings.set(labelOf(object), { object, added, budget, known: recordedFixes(project, file, object) ?? {} });
  }
  const changes = [...byConfig.values()].map(({ file, recordings }) => editConfig(project, file, (config) => [...recordings.values()].reduce(withRecording, config)));
  return changes.filter(({ edits }) => edits.length > 0);
}
