/** Seeded choices, for generators that read better as plain code than as arbitraries. */
export class Random {
  constructor(private state: number) {}

  fraction() {
    this.state = (this.state + 0x9e3779b9) | 0;
    let mixed = Math.imul(this.state ^ (this.state >>> 16), 0x21f0aaad);
    mixed = Math.imul(mixed ^ (mixed >>> 15), 0x735a2d97);
    return ((mixed ^ (mixed >>> 15)) >>> 0) / 2 ** 32;
  }

  below(limit: number) {
    return Math.floor(this.fraction() * limit);
  }

  chance(probability: number) {
    return this.fraction() < probability;
  }

  pick<T>(items: readonly T[]): T {
    return items[this.below(items.length)];
  }

  some<T>(least: number, most: number, make: (index: number) => T): T[] {
    return Array.from({ length: least + this.below(most - least + 1) }, (_, index) => make(index));
  }
}

/** `npm run fuzz` sets these, for a long run from a new seed. */
export const FUZZ_SEED = Number(process.env.KUBEFIT_FUZZ_SEED ?? 1);
export const FUZZ_SCALE = Number(process.env.KUBEFIT_FUZZ_SCALE ?? 1);
