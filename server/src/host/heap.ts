import { setFlagsFromString } from 'node:v8';

/** By default V8 lets garbage grow to four times what is live before it collects. */
export function collectGarbageEarly(): void {
  setFlagsFromString('--heap-growing-percent=50');
}
