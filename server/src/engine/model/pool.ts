import type { Value } from './value';

interface Slot {
  readonly reference: WeakRef<Value>;
  next: Slot | undefined;
}

const FIRST_SWEEP = 8192;

// Weak, so that values from outdated versions of a file are collected.
const slots = new Map<number, Slot>();
let slotCount = 0;
let nextSweep = FIRST_SWEEP;

export function findInterned<T extends Value, Key>(hash: number, key: Key, matches: (candidate: Value, key: Key) => candidate is T): T | undefined {
  for (let slot = slots.get(hash); slot; slot = slot.next) {
    const candidate = slot.reference.deref();
    if (candidate && matches(candidate, key)) return candidate;
  }
  return undefined;
}

export function intern<T extends Value>(value: T): T {
  slots.set(value.hash, { reference: new WeakRef(value), next: slots.get(value.hash) });
  if (++slotCount > nextSweep) sweep();
  return value;
}

function sweep(): void {
  slotCount = 0;
  for (const [hash, first] of slots) {
    let live: Slot | undefined;
    for (let slot: Slot | undefined = first; slot; ) {
      const next: Slot | undefined = slot.next;
      if (slot.reference.deref()) {
        slot.next = live;
        live = slot;
        slotCount++;
      }
      slot = next;
    }
    if (live) slots.set(hash, live);
    else slots.delete(hash);
  }
  nextSweep = Math.max(FIRST_SWEEP, 2 * slotCount);
}
