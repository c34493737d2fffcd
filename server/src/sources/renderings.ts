/** Renderings, each kept for as long as its inputs stay the same. They are held in memory alone: they have Secrets. */
import { Task } from '../host/task';
import type { Project, ProjectCache } from '../workspace/project';
import { RenderError } from './rendering';

/** Of the text that renderings were made from, beyond those that the current analysis has used. */
const KEPT_BYTES = 64 * 1024 * 1024;
const SMALLEST_BYTES = 16 * 1024;

export interface Request<Result> {
  readonly key: string;
  /** Changes whenever the result may. */
  readonly stamp: string;
  make(task: Task): Promise<Result>;
  bytesOf?(result: Result): number;
}

interface Job {
  readonly stamp: string;
  readonly task: Task;
  readonly result: Promise<unknown>;
  waiting: number;
  isDone: boolean;
  bytes: number;
}

const IN_USE: ProjectCache<Set<Job>> = { lifetime: 'analysis', create: () => new Set() };
/** The one that was last asked for comes last. */
const JOBS: ProjectCache<Map<string, Job>> = { lifetime: 'project', isShared: true, create: () => new Map() };

function dropOldest(jobs: Map<string, Job>, inUse: ReadonlySet<Job>): void {
  let bytes = 0;
  for (const [key, job] of [...jobs].reverse())
    if (!inUse.has(job) && (bytes += job.bytes) > KEPT_BYTES) jobs.delete(key);
}

function start<Result>({ stamp, make, bytesOf }: Request<Result>, forget: () => void): Job {
  const task = new Task();
  const result = make(task);
  const job: Job = { stamp, task, result, waiting: 0, isDone: false, bytes: SMALLEST_BYTES };
  result.then(
    (made) => Object.assign(job, { isDone: true, bytes: SMALLEST_BYTES + (bytesOf?.(made) ?? 0) }),
    (error: unknown) => {
      job.isDone = true;
      if (!(error instanceof RenderError) || error.cause.isPassing) forget();
    },
  );
  return job;
}

/** Those who ask at the same time share the work, and it is cancelled when all of them are. */
export async function renderedOnce<Result>(project: Project, request: Request<Result>, task: Task): Promise<Result> {
  task.throwIfCancelled();
  const [jobs, inUse] = [project.cached(JOBS), project.cached(IN_USE)];
  const { key, stamp } = request;
  const forget = (): void => void (jobs.get(key) === job && jobs.delete(key));
  const known = jobs.get(key);
  const job: Job = known?.stamp === stamp ? known : start(request, forget);
  jobs.delete(key);
  jobs.set(key, job);
  inUse.add(job);
  if (job !== known && jobs.size > inUse.size) dropOldest(jobs, inUse);
  job.waiting++;
  const stopListening = task.onCancel(() => {
    if (--job.waiting > 0 || job.isDone) return;
    forget();
    job.task.cancel();
  });
  try {
    return (await job.result) as Result;
  } finally {
    stopListening();
  }
}
