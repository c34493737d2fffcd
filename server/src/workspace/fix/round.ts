/** The plans that were made on one text of each file, and can be carried out together. */
import type { Mapping } from '../../core/model/value';
import type { TextEdit } from '../../core/text/edit';
import { configPathFor, configValueOf, editConfig } from '../../settings/edit';
import type { Project } from '../project';
import type { FileChange } from './offer';
import type { Planned, SettingsChange } from './project-fix';

export interface TakenPlan extends Pick<Planned, 'summary' | 'consequence'> {
  /** Those that it changes. Its summary is told with the first. */
  readonly files: readonly string[];
}

interface Edited extends FileChange {
  readonly edits: TextEdit[];
  /** Where the last of them ends. Objects come in the order of their file, so most new edits lie past it. */
  readonly end: number;
}

function touches({ edits, end }: Edited, edit: TextEdit): boolean {
  return edit.start <= end && edits.some((other) => other.start <= edit.end && edit.start <= other.end);
}

export class Round {
  /** Without those that an earlier one has left nothing to do. */
  readonly plans: TakenPlan[] = [];
  private readonly edited = new Map<string, Edited>();
  /** What each settings file is to say, and a file that it speaks for. */
  private readonly settings = new Map<string, { readonly file: string; readonly value: Mapping }>();

  constructor(private readonly project: Project) {}

  /** False where it must be planned again, after the others. */
  take({ changes, settings, isIndependent, summary, consequence }: Planned, ownFile: string): boolean {
    const clashes = ({ file, edits }: FileChange): boolean => {
      const earlier = this.edited.get(file);
      return !!earlier && ((file !== ownFile && !isIndependent) || edits.some((edit) => touches(earlier, edit)));
    };
    if (changes.some(clashes)) return false;
    for (const change of changes) this.addEdits(change);
    const files = [...changes.map(({ file }) => file), ...(settings ? this.changeSettings(settings) : [])];
    if (files.length > 0) this.plans.push({ files, summary, consequence });
    return true;
  }

  /** One for each file. Throws a `RewriteError`. */
  changes(): FileChange[] {
    const settings = [...this.settings.values()].map(({ file, value }) => editConfig(this.project, file, () => value));
    return [...this.edited.values(), ...settings];
  }

  private addEdits(change: FileChange): void {
    const { edits = [], end = -1 } = this.edited.get(change.file) ?? {};
    for (const edit of change.edits) edits.push(edit);
    const last = change.edits.reduce((most, edit) => Math.max(most, edit.end), end);
    this.edited.set(change.file, { ...change, edits, end: last });
  }

  /** Gives the settings file, if this changes it. */
  private changeSettings({ file, change }: SettingsChange): string[] {
    const path = configPathFor(this.project, file);
    const before = this.settings.get(path)?.value ?? configValueOf(this.project.files.readIfPresent(path) ?? '');
    const value = change(before);
    if (value === before) return [];
    this.settings.set(path, { file, value });
    return [path];
  }
}
