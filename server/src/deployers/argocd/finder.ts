/** Finds the files that hold Applications. This runs for every check and keystroke, so all else loads only once there is one. */
import { readFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { definesApplications, mayDefineApplications } from './kinds';
import { getItems } from '../../core/model/access';
import { MAX_FILE_BYTES } from '../../core/model/capacity';
import { memoize } from '../../core/model/memoize';
import type { Mapping, Value } from '../../core/model/value';
import { FileCache, isManifestPath, statOf } from '../../host/files';
import type { Selection } from '../../workspace/plugin';
import type { Project } from '../../workspace/project';
import { Cancelled, Task } from '../../host/task';
import { walkFolder } from '../../host/walk';
import type { Deployments } from './deployments';
import { ManifestCache } from './manifest-cache';
import { repositoryOf, surroundingsOf } from './scope';

/** A small workspace is done by then, and so never shows the findings of the wrong apply mode. */
export const EDITOR_PATIENCE_MS = 40;

function ownersAmong(values: readonly (Value | undefined)[]): Mapping[] {
  return values.filter((value): value is Mapping => value?.kind === 'mapping' && definesApplications(value));
}

export class Finder {
  readonly manifests: ManifestCache;
  /** Absent until an Application is found. */
  deployments: Deployments | undefined;
  private readonly candidates: FileCache<boolean>;
  private readonly scans = new Map<string, { readonly revision: number; readonly task: Task }>();
  /** Open files whose unsaved Applications are in use. */
  private readonly edited = new Set<string>();

  constructor(private readonly project: Project) {
    this.manifests = new ManifestCache(project.files);
    this.candidates = new FileCache(project.files, (file) => this.looksAt(file));
  }

  /** Whether a file is worth parsing in search of Applications. */
  isCandidate(file: string): boolean {
    return this.candidates.get(file) ?? false;
  }

  /** The selection, and the git repositories that it is in. */
  async scanFor({ roots, files }: Selection, task: Task): Promise<void> {
    const tops = new Set(
      roots.flatMap((root) => (this.project.files.open.has(root) ? [] : (repositoryOf(root) ?? []))),
    );
    const all = new Set(files);
    for (const top of tops)
      if (!roots.includes(top)) for (const file of (await walkFolder(top, task)).files) all.add(file);
    await this.scan([...all], task);
  }

  async followEditor(file: string, task: Task): Promise<void> {
    const closed = [...this.edited].filter((other) => !this.project.files.open.has(other));
    await this.scan(closed, task);
    for (const other of closed) this.edited.delete(other);
    const folder = surroundingsOf(this.project, file);
    if (folder !== undefined) await this.scanInBackground(folder);
    const open = this.project.files.open.get(file);
    if (!open || !isManifestPath(file) || open.text.length > MAX_FILE_BYTES) return;
    const roots = (await open.yamlWhenRead()).documents.map(({ tree }) => tree?.root.value);
    const owners = ownersAmong(roots.flatMap((root) => [root, ...getItems(root, 'items')]));
    const hadOwners = this.deployments?.has(file) ?? false;
    if (owners.length > 0 || hadOwners) this.edited.add(file);
    await this.record(file, owners, task);
    if (hadOwners !== owners.length > 0)
      this.project.announceOutdated([...this.project.files.open.keys()].filter((other) => other !== file));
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
      .then(() => (isLate || project.files.open.size > 1) && this.deployments && project.announceOutdated())
      .catch((error: unknown) => error instanceof Cancelled || console.error(error));
    if (!earlier) await Promise.race([done, sleep(EDITOR_PATIENCE_MS)]);
    isLate = true;
  }

  private async scan(files: readonly string[], task: Task): Promise<void> {
    this.deployments?.forgetDeleted();
    for (const file of files.filter(isManifestPath)) {
      await task.pause();
      const objects = this.isCandidate(file) ? (await this.manifests.get(file, task)).objects : [];
      await this.record(file, ownersAmong(objects.map(({ value }) => value)), task);
    }
  }

  private async record(file: string, owners: readonly Mapping[], task: Task): Promise<void> {
    if (owners.length > 0 && !this.deployments) {
      const { Deployments } = await import('./deployments');
      this.deployments ??= new Deployments(this.project);
    }
    await this.deployments?.record(file, owners, task);
  }

  /** A file that cannot be read is reported when it is checked, and not here. */
  private looksAt(file: string): boolean {
    const open = this.project.files.open.get(file);
    if ((open?.text.length ?? statOf(file)?.size ?? 0) > MAX_FILE_BYTES) return false;
    try {
      const content = open?.text.toString() ?? readFileSync(file);
      return content.includes('argoproj.io/') && mayDefineApplications(content.toString());
    } catch {
      return false;
    }
  }
}

export const finderOf = memoize((project: Project) => new Finder(project));
