/** Renders for an open declaration. An editor is not kept waiting: it gets the last result, and is told of a newer one. */
import { setTimeout as sleep } from 'node:timers/promises';
import { Cancelled, Task } from '../../host/task';
import type { Project } from '../project';
import { EDITOR_PATIENCE_MS } from './deliveries';

export interface Work<Result> {
  /** The place in a file that asks for it, so that typing there replaces the work. */
  readonly place: string;
  /** Work of the same key gives the same result, until the disk changes. */
  readonly key: string;
  run(task: Task): Promise<Result>;
}

/** One analysis: of paths, which waits for all work, or of an open file. */
export class Asker {
  private patience: Promise<void> | undefined;

  constructor(
    readonly task: Task,
    readonly openFile?: string,
  ) {}

  /** Ends a moment after it is first called. */
  wait(): Promise<void> {
    return (this.patience ??= sleep(EDITOR_PATIENCE_MS));
  }
}

interface Job<Result> {
  /** Once this is cancelled, a job that has not begun is not worth beginning. */
  wantedBy: Task;
  running?: Promise<void>;
  result?: Result;
}

export class Background<Result> {
  private readonly slots = new Map<string, { job: Job<Result>; last?: Result }>();
  private readonly jobs = new Map<string, WeakRef<Job<Result>>>();
  private readonly waitingFiles = new Set<string>();
  private queue: Promise<void> = Promise.resolve();
  private revision = 0;

  constructor(private readonly project: Project) {}

  /** For an open file, undefined where there has been no result by the time that its patience ends. */
  async resultOf(work: Work<Result>, asker: Asker): Promise<Result | undefined> {
    const { task, openFile } = asker;
    const slot = this.slotFor(work, asker);
    const { job } = slot;
    if (openFile === undefined) return (job.result ??= await work.run(task));
    if (!job.result) {
      job.running ??= this.enqueue(job, work);
      if (!slot.last) await Promise.race([job.running, asker.wait()]);
    }
    if (!job.result) this.waitingFiles.add(openFile);
    return (slot.last = job.result ?? slot.last);
  }

  private enqueue(job: Job<Result>, work: Work<Result>): Promise<void> {
    const queued = this.queue
      .then(async () => {
        await job.wantedBy.pause();
        job.result ??= await work.run(new Task());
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

  private slotFor({ place, key }: Work<Result>, { task, openFile }: Asker): { job: Job<Result>; last?: Result } {
    if (this.revision !== this.project.diskRevision) this.jobs.clear();
    this.revision = this.project.diskRevision;
    const job = this.jobs.get(key)?.deref() ?? { wantedBy: task };
    job.wantedBy = task;
    this.jobs.set(key, new WeakRef(job));
    const name = `${openFile !== undefined} ${place}`;
    const slot = { job, last: this.slots.get(name)?.last };
    this.slots.set(name, slot);
    return slot;
  }
}
