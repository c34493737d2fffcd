import { join, resolve } from 'node:path';
import picomatch from 'picomatch';
import type { Listing } from '../model/listing';
import { memoize } from '../model/memoize';

/** The files around a Makefile or script. Paths are absolute. */
export interface BuildSource {
  /** Undefined where there is no such file. */
  read(file: string): string | undefined;
  /** Sorted names; undefined where there is no such folder. */
  list(folder: string): Listing | undefined;
}

/** In the order in which make looks for them. */
export const MAKEFILE_NAMES: readonly string[] = ['GNUmakefile', 'makefile', 'Makefile'];

export function makefileIn(folder: string, source: Pick<BuildSource, 'list'>): string | undefined {
  const files = source.list(folder)?.files ?? [];
  const name = MAKEFILE_NAMES.find((each) => files.includes(each));
  return name && join(folder, name);
}

export function isGlob(pattern: string): boolean {
  return /[*?[]/.test(pattern);
}

const namesOf = memoize(({ files, folders }: Listing) => new Set([...files, ...folders]));

/** The paths that exist and match, spelt as the pattern is. */
export function pathsMatching(pattern: string, folder: string, source: Pick<BuildSource, 'list'>): string[] {
  const steps = pattern.split('/');
  let found = [''];
  steps.forEach((step, index) => {
    const isLast = index === steps.length - 1;
    const matches = isGlob(step) ? picomatch(step) : undefined;
    found = found.flatMap((above) => {
      const pathOf = (name: string): string => `${above}${name}${isLast ? '' : '/'}`;
      if (!matches && !isLast) return pathOf(step);
      const listing = source.list(resolve(folder, above));
      if (!listing) return [];
      if (!matches) return /^\.{0,2}$/.test(step) || namesOf(listing).has(step) ? pathOf(step) : [];
      const names = [...(isLast ? listing.files : []), ...listing.folders].filter((name) => matches(name));
      return names.sort().map(pathOf);
    });
  });
  return found;
}

/** Bounds the work on one Makefile or script, whose variables and loops could multiply it without end. */
export class Allowance {
  private left = 4_000_000;

  /** Whether that much work, in characters, may still be done. */
  spend(amount: number): boolean {
    this.left -= amount + 32;
    return this.left > 0;
  }
}
