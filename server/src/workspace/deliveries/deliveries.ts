/** Keeps the survey of a project's repositories up to date. This runs for every check and keystroke, so it loads little. */
import { setTimeout as sleep } from 'node:timers/promises';
import { getItems } from '../../core/model/access';
import { MAX_FILE_BYTES } from '../../core/model/capacity';
import type { SourceObject } from '../../core/model/source';
import type { Value } from '../../core/model/value';
import { FileCache, isManifestPath } from '../../host/files';
import { repositoryOf } from '../../host/scope';
import { Cancelled, Task } from '../../host/task';
import { walkFolder } from '../../host/walk';
import type { Declared, Deployment, Inputs } from '../delivery';
import type { Project } from '../project';
import type { Selection } from '../select';
import { surroundingsOf } from '../surroundings';
import type { Candidates, Root } from './roots';
import type { Survey } from './survey';
import { textIfReadable, Written } from './written';

/** A small workspace is done by then, and so never shows the findings of the wrong apply mode. */
export const EDITOR_PATIENCE_MS = 40;

const areSame = <Item>(a: readonly Item[], b: readonly Item[]): boolean =>
  a.length === b.length && a.every((item, index) => item === b[index]);

export class Deliveries {
  /** Absent where nothing declares a delivery. */
  survey: Survey | undefined;
  written: Written;
  private readonly mayDeclare: FileCache<boolean>;
  /** The files of each repository, workspace folder or selection that is looked through. */
  private readonly scopes = new Map<string, readonly string[]>();
  private readonly walkedAt = new Map<string, number>();
  /** The declarations in the unsaved text of each open file that has any. */
  private readonly typed = new Map<string, readonly Value[]>();
  private starts: { readonly candidates: Candidates; readonly roots: readonly Root[] } | undefined;
  private background: Task | undefined;
  private renewal: Promise<unknown> | undefined;

  constructor(private readonly project: Project) {
    const kinds = project.deployers.flatMap(({ declarations }) => declarations ?? []);
    this.written = new Written(project, []);
    this.mayDeclare = new FileCache(project.files, (file) => {
      const text = textIfReadable(project, file);
      return kinds.some((kind) => kind.mayBeIn(text, project.options));
    });
  }

  /** Whether a file is worth parsing in search of declarations. */
  isCandidate(file: string): boolean {
    return this.mayDeclare.get(file) ?? false;
  }

  declaresIn(file: string): boolean {
    return this.typed.has(file);
  }

  deploymentOf(object: SourceObject): Deployment | undefined {
    return this.survey?.index.deploymentOf(object);
  }

  /** The deliveries that apply an object, each with the declaration that asks for it. */
  covering({ source, origin, builtFrom }: SourceObject): Declared[] {
    return this.survey?.index.covering(builtFrom ?? origin.extent.file, source) ?? [];
  }

  /** For an open chart or kustomization: what deployers ask to have rendered of it, once the survey under way has ended. */
  async inputsAt(path: string): Promise<Inputs[]> {
    for (let awaited: Promise<unknown> | undefined; awaited !== this.renewal; ) await (awaited = this.renewal);
    const all =
      this.survey?.followed.flatMap(({ deliveries }) =>
        deliveries.flatMap(({ inputs }) => (inputs?.path === path ? inputs : [])),
      ) ?? [];
    return [...new Map(all.map((inputs) => [JSON.stringify(inputs), inputs])).values()];
  }

  /** In the selection, and in the git repositories that it is in. */
  async findFor({ roots, files }: Selection, task: Task): Promise<void> {
    const tops = new Set(
      roots.flatMap((root) => (this.project.files.open.has(root) ? [] : (repositoryOf(root) ?? []))),
    );
    this.scopes.set(roots.join('\0'), files);
    for (const top of tops) if (!roots.includes(top)) this.scopes.set(top, (await walkFolder(top, task)).files);
    await this.renew(true, task);
  }

  /** A keystroke never waits for more than the first look at a folder. */
  async followEditor(file: string): Promise<void> {
    const { files, diskRevision } = this.project;
    const closed = [...this.typed.keys()].filter((other) => !files.open.has(other));
    for (const other of closed) this.typed.delete(other);
    const isEdited = await this.noteTyping(file);
    const folder = surroundingsOf(this.project, file);
    const isNew = folder !== undefined && !this.walkedAt.has(folder);
    if (isNew) this.walkedAt.set(folder, -1);
    const isOutdated = [...this.walkedAt.values()].some((revision) => revision !== diskRevision);
    if (!isOutdated && !isEdited && closed.length === 0) return;
    for (const each of this.walkedAt.keys()) this.walkedAt.set(each, diskRevision);
    if (isOutdated) this.starts = undefined;
    await this.renewInBackground(isNew);
  }

  /** Whether the file's declarations have changed. */
  private async noteTyping(file: string): Promise<boolean> {
    const open = this.project.files.open.get(file);
    if (!open || !isManifestPath(file) || open.text.length > MAX_FILE_BYTES) return false;
    const declarations = (await open.yamlWhenRead()).documents
      .flatMap(({ tree }) => (tree ? [tree.root.value, ...getItems(tree.root.value, 'items')] : []))
      .filter((value) => this.project.declarationsOf(value));
    const before = this.typed.get(file) ?? [];
    if (declarations.length > 0) this.typed.set(file, declarations);
    else this.typed.delete(file);
    if (before.length === 0 && declarations.length > 0 && !this.starts?.candidates.has(file)) this.starts = undefined;
    return !areSame(before, declarations);
  }

  private async renewInBackground(waits: boolean): Promise<void> {
    const { project } = this;
    this.background?.cancel();
    const task = (this.background = new Task());
    let isLate = !waits;
    const renew = async (): Promise<void> => {
      const earlier = this.survey;
      const looksAgain = !this.starts;
      for (const folder of looksAgain ? this.walkedAt.keys() : [])
        this.scopes.set(folder, (await walkFolder(folder, task)).files);
      await this.renew(looksAgain, task);
      if ((earlier ?? this.survey) && (isLate || project.files.open.size > 1)) project.announceOutdated();
    };
    // The keystroke's own analysis goes first.
    this.renewal = (waits ? renew() : sleep(0).then(renew)).catch(
      (error: unknown) => error instanceof Cancelled || console.error(error),
    );
    if (waits) await Promise.race([this.renewal, sleep(EDITOR_PATIENCE_MS)]);
    isLate = true;
  }

  private async renew(looksAgain: boolean, task: Task): Promise<void> {
    if (looksAgain) this.written = new Written(this.project, this.manifestFiles());
    const { written } = this;
    const starts = looksAgain ? await this.look(written.files, task) : this.starts;
    const survey =
      starts &&
      (await (await import('./survey')).surveyFrom(this.project, written, starts.candidates, starts.roots, task));
    await task.pause();
    this.starts = starts;
    this.survey = survey;
  }

  private allFiles(): string[] {
    return [...new Set([...[...this.scopes.values()].flat(), ...this.typed.keys()])];
  }

  private manifestFiles(): string[] {
    return this.allFiles().filter((file) => isManifestPath(file) || this.project.files.open.has(file));
  }

  private async look(files: readonly string[], task: Task): Promise<Deliveries['starts']> {
    const { project } = this;

    const found: string[] = [];
    for (const file of files) {
      if (this.isCandidate(file)) found.push(file);
      await task.pause();
    }
    if (found.length === 0) return undefined;
    const { Candidates, rootsAmong, unlessMisconfigured } = await import('./roots');
    const wanted: string[] = [];
    for (const file of this.allFiles())
      if (await unlessMisconfigured(() => !project.configs.ignores(file))) wanted.push(file);
    const isWanted = new Set(wanted);
    const candidates = new Candidates(found.filter((file) => isWanted.has(file)));
    return { candidates, roots: await rootsAmong(project, wanted, candidates, task) };
  }
}
