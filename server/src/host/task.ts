import { setImmediate as nextTurn } from 'node:timers/promises';

const TIME_SLICE_MS = 8;
/** A message takes several turns of the event loop to be read, handled and answered. Idle turns cost microseconds. */
const TURNS_PER_PAUSE = 16;

export class Cancelled extends Error {}

/** Long work calls `pause` often, so that a keystroke gets its turn and outdated work stops. */
export class Task {
  private sliceStart = performance.now();
  private isCancelled = false;
  private readonly listeners = new Set<() => void>();

  constructor(readonly progress: (done: number, total: number, what: string) => void = () => {}) {}

  cancel(): void {
    this.isCancelled = true;
    for (const listener of this.listeners) listener();
    this.listeners.clear();
  }

  /** For work that cannot pause, such as a program. The result takes the listener off again. */
  onCancel(listener: () => void): () => void {
    this.listeners.add(listener);
    return () => void this.listeners.delete(listener);
  }

  /** Costs next to nothing until a time slice is used up. Throws `Cancelled`. */
  async pause(): Promise<void> {
    if (performance.now() - this.sliceStart >= TIME_SLICE_MS) {
      for (let turn = 0; turn < TURNS_PER_PAUSE; turn++) await nextTurn();
      this.sliceStart = performance.now();
    }
    this.throwIfCancelled();
  }

  throwIfCancelled(): void {
    if (this.isCancelled) throw new Cancelled();
  }

  async run<Result>(steps: Generator<void, Result>): Promise<Result> {
    for (;;) {
      const step = steps.next();
      if (step.done) return step.value;
      await this.pause();
    }
  }
}
