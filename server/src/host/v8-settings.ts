import { setFlagsFromString } from 'node:v8';

/** For kubefit's own processes, before any work. docs/performance.md has what each setting gives. */
export function tuneV8(): void {
  // By default garbage grows to four times what is live before it is collected.
  setFlagsFromString('--heap-growing-percent=50');
  // Nearly all that a reading makes stays alive, and a young generation that starts small copies it again and again.
  setFlagsFromString('--semi-space-growth-factor=16');
  // The reader is deeply recursive. Inlined in full, it takes longer to optimise than a large file takes to read.
  setFlagsFromString('--max-inlined-bytecode-size-cumulative=200');
}
