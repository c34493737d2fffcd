/** What charts and kustomizations share: a program turns saved files into objects, as seldom as it can. */
import type { SourceObject, SourceProblem } from '../core/model/source';
import type { Finding } from '../rules/finding';
import { startOfFile, type Location } from '../core/text/location';
import { unreadable } from '../rules/unreadable';
import type { Project } from '../workspace/project';
import type { Task } from '../host/task';

export interface Rendering {
  readonly objects: readonly SourceObject[];
  readonly problems: readonly SourceProblem[];
}

/** Why nothing was rendered. The message says what to do. */
export class RenderError extends Error {
  constructor(
    message: string,
    readonly location?: Location,
    /** Whether the same files would fail again. */
    readonly isLasting = true,
  ) {
    super(message);
  }
}

/** Rethrows all but a `RenderError`. One without a place of its own is put at the start of `file`. */
export function problemOf(error: unknown, file: string): SourceProblem {
  if (!(error instanceof RenderError)) throw error;
  return { location: error.location ?? startOfFile(file), message: error.message };
}

const UNTRUSTED =
  'Not measured: kubefit runs helm and kustomize only in a trusted workspace. Trust this one to have it measured.';
export const HOW_TO_ALLOW_FETCH = 'pass --allow-fetch (in an editor, set kubefit.allowFetch)';

export function requireTrust(project: Project): void {
  if (!project.options.trusted) throw new RenderError(UNTRUSTED);
}

/** Nothing is wrong with the files of an untrusted workspace, so there it is no error. */
export function notRendered(problem: SourceProblem): Finding {
  return { ...unreadable(problem), severity: problem.message === UNTRUSTED ? 'info' : 'error' };
}

const MAX_MESSAGE_LENGTH = 1200;
const SHORTEST_SECRET = 4;

/** A program's complaint as one line. It may quote an object, so that and all `secrets` are taken out. */
export function quoteProgram(message: string, secrets: readonly string[]): string {
  const lines = message
    .split('\n')
    .filter((line) => !/^(# ?Warning|WARNING|level=(WARN|INFO)|Use --debug|\S+\.go:\d+: )/.test(line));
  const parts = secrets
    .flatMap((secret) => [secret, ...secret.split(/\s*\n\s*/)])
    .filter(({ length }) => length >= SHORTEST_SECRET);
  const hidden = parts
    .toSorted((a, b) => b.length - a.length)
    .reduce((text, secret) => text.replaceAll(secret, '***'), lines.join('\n') || message);
  const line = hidden
    .replace(/\s+/g, ' ')
    .replace(/^error: /i, '')
    .replace(/\b(data|stringData)(\\?"?: ?(map\[|\{)).*/, '$1: …')
    .trim();
  return line.length > MAX_MESSAGE_LENGTH
    ? `${line.slice(0, MAX_MESSAGE_LENGTH / 3)} … ${line.slice((-2 * MAX_MESSAGE_LENGTH) / 3)}`
    : line;
}

const REMEMBERED_RENDERINGS = 64;

/** The latest results, each kept for as long as the stamp of its inputs stays the same. */
export class StampedCache<Result> {
  private readonly entries = new Map<string, { readonly stamp: string; readonly result: Promise<Result> }>();

  get(key: string, stamp: string, make: () => Promise<Result>): Promise<Result> {
    const known = this.entries.get(key);
    const entry = known?.stamp === stamp ? known : { stamp, result: make() };
    this.entries.delete(key);
    this.entries.set(key, entry);
    if (this.entries.size > REMEMBERED_RENDERINGS) this.entries.delete(this.entries.keys().next().value!);
    entry.result.catch((error: unknown) => {
      if (!(error instanceof RenderError && error.isLasting) && this.entries.get(key) === entry)
        this.entries.delete(key);
    });
    return entry.result;
  }
}

interface Pending<Result> {
  readonly revision: number;
  readonly promise: Promise<Result>;
  result?: Result;
}

/** For an editor: work that is done once after each save, however many keystrokes ask for it. */
export class OnSave<Result> {
  private readonly byProject = new WeakMap<Project, Map<string, Pending<Result>>>();

  get(project: Project, key: string, make: () => Promise<Result>): Promise<Result> {
    return this.start(project, key, make).promise;
  }

  /** Does not wait. Where the result is not there yet, `file` is analysed again once it is. */
  peek(project: Project, key: string, file: string, make: () => Promise<Result>): Result | undefined {
    const pending = this.start(project, key, make);
    const announce = (): void => project.announceOutdated([file]);
    if (!('result' in pending)) pending.promise.then(announce, () => {});
    return pending.result;
  }

  private start(project: Project, key: string, make: () => Promise<Result>): Pending<Result> {
    const entries = this.byProject.get(project) ?? new Map<string, Pending<Result>>();
    this.byProject.set(project, entries);
    for (const [name, { revision }] of entries) if (revision !== project.diskRevision) entries.delete(name);
    const pending: Pending<Result> = entries.get(key) ?? {
      revision: project.diskRevision,
      promise: make().then((result) => (pending.result = result)),
    };
    entries.set(key, pending);
    return pending;
  }
}

const AT_ONCE = 4;

/** In the order of `items`, with a few under way at a time, so that a cancelled task starts no more. */
export async function mapWithProgress<Item, Result>(
  items: readonly Item[],
  nameOf: (item: Item) => string,
  task: Task,
  work: (item: Item) => Promise<Result>,
): Promise<Result[]> {
  const results: Result[] = [];
  const waiting = items.entries();
  const worker = async (): Promise<void> => {
    for (const [index, item] of waiting) {
      task.progress(index, items.length, nameOf(item));
      await task.pause();
      results[index] = await work(item);
    }
  };
  await Promise.all(Array.from({ length: AT_ONCE }, worker));
  return results;
}

/** An open file shows only what lies in it, so a finding elsewhere is moved to `place`, with a link back. */
export function shownIn(place: Location, finding: Finding): Finding {
  const { location, related = [] } = finding;
  return location.file === place.file
    ? finding
    : { ...finding, location: place, related: [{ location, message: 'It comes from here' }, ...related] };
}
