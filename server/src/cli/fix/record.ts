/** Which fixes of a `--write` are kept in `.kubefit.yaml`. */
import type { FixSettings } from '../../fixes/settings';
import { NotFound } from '../../fixes/outcome';
import type { FixRequest, ObjectFix } from '../../workspace/fix/fix-objects';
import { recordingEdits, type Entry } from '../../workspace/fix/recording';
import { editOnDisk } from '../../host/stored-text';
import type { Project } from '../../workspace/project';
import { isChanged, type Job } from './job';

function askedOf({ declined }: ObjectFix, settings: FixSettings = {}): FixSettings {
  const missing = new Set(declined.flatMap((reason) => (reason instanceof NotFound ? [reason.field] : [])));
  const found = (fields?: string[]): string[] | undefined =>
    fields?.some((field) => !missing.has(field)) ? fields.filter((field) => !missing.has(field)) : undefined;
  return { ...settings, compactify: found(settings.compactify), schemaless: found(settings.schemaless) };
}

/** A fit is always recorded, with the fixes that it was made after: its next run needs them. Returns the files that changed. */
export function recordFixes(
  project: Project,
  jobs: readonly Job[],
  { settings, budget }: FixRequest,
  recordsAll: boolean,
): string[] {
  const entries = jobs.filter(isChanged).flatMap(({ file, fix }) =>
    fix.objects.flatMap((each): Entry[] => {
      const wasChanged = each.value !== each.object.value;
      const isKept =
        (each.settings.fit && wasChanged) ||
        (recordsAll && (wasChanged || each.settings.extract || each.settings.inline));
      const fitFor = settings?.fit && project.options.apply ? [...project.options.apply] : undefined;
      return isKept
        ? [
            {
              file,
              object: each.object.value,
              added: { ...askedOf(each, settings), fitFor, fitted: each.record },
              budget,
            },
          ]
        : [];
    }),
  );
  const changes = recordingEdits(project, entries);
  for (const { file, edits } of changes) editOnDisk(file, edits);
  return changes.map(({ file }) => file);
}
