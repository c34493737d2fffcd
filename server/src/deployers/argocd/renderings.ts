/** What each source deploys. An editor is not kept waiting: it gets the last result, and is told when there is a newer one. */
import { createHash } from 'node:crypto';
import { isInside } from '../../host/files';
import type { Deployed } from './forecast/outlook';
import type { NotForecast } from './source';
import { get } from '../../core/model/access';
import { memoize } from '../../core/model/memoize';
import { toJson } from '../../core/model/plain';
import type { Value } from '../../core/model/value';
import type { Project, ProjectCache } from '../../workspace/project';
import { Cancelled, Task } from '../../host/task';
import { follow, type Recipe } from './locate';

type Result = Deployed | NotForecast;

interface Job {
  /** Once this is cancelled, a job that has not begun is not worth beginning. */
  wantedBy: Task;
  running?: Promise<void>;
  result?: Result;
}

const digestOf = memoize((value: Value) => createHash('sha1').update(toJson(value)).digest('base64'));

class Renderings {
  /** By the place of a source in its file, so that typing in it replaces its job. */
  private readonly slots = new Map<string, { job: Job; last?: Result }>();
  private readonly jobs = new Map<string, WeakRef<Job>>();
  private readonly waitingFiles = new Set<string>();
  private queue: Promise<void> = Promise.resolve();
  private revision = 0;

  constructor(private readonly project: Project) {}

  async awaited(place: string, recipe: Recipe, task: Task): Promise<Result> {
    const { job } = this.slotFor(place, recipe, task);
    return (job.result ??= await follow(this.project, recipe, task));
  }

  /** Undefined where there has been no result by the time that `patience` ends. */
  async latest(
    place: string,
    recipe: Recipe,
    task: Task,
    openFile: string,
    patience: () => Promise<void>,
  ): Promise<Result | undefined> {
    const slot = this.slotFor(place, recipe, task);
    const { job } = slot;
    if (!job.result) {
      job.running ??= this.enqueue(job, recipe);
      if (!slot.last) await Promise.race([job.running, patience()]);
    }
    if (!job.result) this.waitingFiles.add(openFile);
    return (slot.last = job.result ?? slot.last);
  }

  private enqueue(job: Job, recipe: Recipe): Promise<void> {
    const queued = this.queue
      .then(async () => {
        await job.wantedBy.pause();
        job.result ??= await follow(this.project, recipe, new Task());
      })
      .catch((error: unknown) => void (error instanceof Cancelled || console.error(error)))
      .then(() => {
        job.running = undefined;
        if (this.queue !== queued || this.waitingFiles.size === 0) return;
        this.project.announceOutdated([...this.waitingFiles]);
        this.waitingFiles.clear();
      });
    return (this.queue = queued);
  }

  private slotFor(place: string, recipe: Recipe, task: Task): { job: Job; last?: Result } {
    if (this.revision !== this.project.diskRevision) this.jobs.clear();
    this.revision = this.project.diskRevision;
    const key = this.keyOf(recipe);
    const job = this.jobs.get(key)?.deref() ?? { wantedBy: task };
    job.wantedBy = task;
    this.jobs.set(key, new WeakRef(job));
    const slot = { job, last: this.slots.get(place)?.last };
    this.slots.set(place, slot);
    return slot;
  }

  /** Helm and kustomize read only what is saved. */
  private keyOf({ source, type, folder, chart }: Recipe): string {
    const options = get(source, type.toLowerCase());
    const unsaved =
      type === 'Directory'
        ? [...this.project.files.open].filter(([file]) => isInside(folder, file)).map(([, { revision }]) => revision)
        : [];
    return JSON.stringify([type, folder, options && digestOf(options), chart, unsaved]);
  }
}

export const RENDERINGS: ProjectCache<Renderings> = {
  lifetime: 'project',
  create: (project) => new Renderings(project),
};
