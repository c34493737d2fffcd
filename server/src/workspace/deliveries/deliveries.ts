/** Finds the declarations in a repository, and keeps what they deliver. This runs for every check and keystroke. */
import { setTimeout as sleep } from 'node:timers/promises';
import { getItems } from '../../core/model/access';
import { MAX_FILE_BYTES } from '../../core/model/capacity';
import type { SourceObject } from '../../core/model/source';
import { manifestOf } from '../../core/yaml/objects';
import { FileCache, isManifestPath } from '../../host/files';
import { repositoryOf, surroundingsOf } from '../../host/scope';
import { Cancelled, Task } from '../../host/task';
import { walkFolder } from '../../host/walk';
import { ConfigError } from '../../settings/read';
import { MANIFESTS } from '../../sources/manifests/cache';
import type { Declared, Deployment } from '../delivery';
import type { Declarations } from '../feature';
import type { Project } from '../project';
import type { Selection } from '../select';
import { DeliveryIndex } from './coverage';

/** A small workspace is done by then, and so never shows the findings of the wrong apply mode. */
export const EDITOR_PATIENCE_MS = 40;

export class Deliveries {
  private readonly kinds: readonly Declarations[];
  private readonly candidates: FileCache<boolean>;
  private readonly byFile = new Map<string, readonly Declared[]>();
  private index: DeliveryIndex | undefined;
  private readonly scans = new Map<string, { readonly revision: number; readonly task: Task }>();
  /** Open files whose unsaved declarations are in use. */
  private readonly edited = new Set<string>();

  constructor(private readonly project: Project) {
    this.kinds = project.features.flatMap(({ deployer }) => deployer?.declarations ?? []);
    this.candidates = new FileCache(project.files, (file) => this.looksAt(file));
  }

  /** Whether a file is worth parsing in search of declarations. */
  isCandidate(file: string): boolean {
    return this.candidates.get(file) ?? false;
  }

  declaresIn(file: string): boolean {
    return this.byFile.has(file);
  }

  deploymentOf(object: SourceObject): Deployment | undefined {
    return (this.index ??= new DeliveryIndex([...this.byFile.values()].flat())).deploymentOf(object);
  }

  /** In the selection, and in the git repositories that it is in. */
  async findFor({ roots, files }: Selection, task: Task): Promise<void> {
    const tops = new Set(
      roots.flatMap((root) => (this.project.files.open.has(root) ? [] : (repositoryOf(root) ?? []))),
    );
    const all = new Set(files);
    for (const top of tops)
      if (!roots.includes(top)) for (const file of (await walkFolder(top, task)).files) all.add(file);
    await this.scan([...all], task);
  }

  async followEditor(file: string, task: Task): Promise<void> {
    const { files, options } = this.project;
    const closed = [...this.edited].filter((other) => !files.open.has(other));
    await this.scan(closed, task);
    for (const other of closed) this.edited.delete(other);
    const folder = surroundingsOf(options.folders, file);
    if (folder !== undefined) await this.scanInBackground(folder);

    const open = files.open.get(file);
    if (!open || !isManifestPath(file) || open.text.length > MAX_FILE_BYTES) return;
    const declared = this.declaresIn(file);
    const yaml = await open.yamlWhenRead();
    const roots = yaml.documents.flatMap(({ tree }) =>
      tree ? [tree.root.value, ...getItems(tree.root.value, 'items')] : [],
    );
    const declares = roots.some((root) => this.kinds.some((kind) => kind.includes(root)));
    await this.record(file, declares ? manifestOf(file, yaml).objects : [], task);
    if (declared || this.declaresIn(file)) this.edited.add(file);
    if (declared !== this.declaresIn(file))
      this.project.announceOutdated([...files.open.keys()].filter((other) => other !== file));
  }

  private async scanInBackground(folder: string): Promise<void> {
    const { project } = this;
    const earlier = this.scans.get(folder);
    if (earlier?.revision === project.diskRevision) return;
    earlier?.task.cancel();
    const task = new Task();
    this.scans.set(folder, { revision: project.diskRevision, task });
    let isLate = false;
    const done = walkFolder(folder, task)
      .then(({ files }) => this.scan(files, task))
      .then(() => (isLate || project.files.open.size > 1) && this.byFile.size > 0 && project.announceOutdated())
      .catch((error: unknown) => error instanceof Cancelled || console.error(error));
    if (!earlier) await Promise.race([done, sleep(EDITOR_PATIENCE_MS)]);
    isLate = true;
  }

  private async scan(files: readonly string[], task: Task): Promise<void> {
    for (const file of this.byFile.keys())
      if (this.project.files.stamp(file) === undefined) await this.record(file, [], task);
    for (const file of files.filter(isManifestPath)) {
      await task.pause();
      const objects = this.isCandidate(file) ? (await this.project.cached(MANIFESTS).get(file, task)).objects : [];
      await this.record(file, objects, task);
    }
  }

  private async record(file: string, objects: readonly SourceObject[], task: Task): Promise<void> {
    const found: Declared[] = [];
    let declares = false;
    try {
      for (const declaration of objects) {
        const kind = this.kinds.find((candidate) => candidate.includes(declaration.value));
        if (!kind || this.project.configs.ignores(file)) continue;
        declares = true;
        for (const delivery of await kind.deliveriesOf(this.project, declaration.value, file))
          found.push({ ...delivery, declaration });
        await task.pause();
      }
    } catch (error) {
      // Wrong settings are reported with the files that they are for.
      if (!(error instanceof ConfigError)) throw error;
    }
    if (this.byFile.delete(file) || declares) this.index = undefined;
    if (declares) this.byFile.set(file, found);
  }

  /** A file that cannot be read is reported when it is checked, and not here. */
  private looksAt(file: string): boolean {
    try {
      const text = this.project.files.read(file);
      return this.kinds.some((kind) => kind.mayBeIn(text));
    } catch {
      return false;
    }
  }
}
