/** Repeated subtrees. Equal values are one object, so this visits each distinct one once. */
import { stepAt } from '../model/access';
import { memoize, memoizeRecent } from '../model/memoize';
import type { Path, PathStep } from '../model/path';
import { isCollection, type Collection } from '../model/value';

export const MIN_DUPLICATE_BYTES = 1024;

export interface DuplicateGroup {
  readonly value: Collection;
  /** Its occurrences in the whole object, those inside other repeats included. */
  readonly count: number;
}

interface Holding {
  readonly holder: Distinct;
  readonly step: PathStep;
}

interface Distinct {
  readonly value: Collection;
  readonly holders: Holding[];
  count: number;
}

export function wastedBytes({ value, count }: DuplicateGroup): number {
  return (count - 1) * value.bytes;
}

function comparePaths(a: Path, b: Path): number {
  const index = a.findIndex((step, at) => step !== b[at]);
  const [ours, theirs] = [a[index], b[index]];
  return ours === undefined || theirs === undefined ? a.length - b.length : ours < theirs ? -1 : 1;
}

export class Duplicates {
  /** The bytes of every subtree that a walk from the top meets again, and does not enter. */
  readonly repeatedBytes: number = 0;
  /** Most wasted bytes first. */
  readonly groups: readonly DuplicateGroup[];
  private readonly distinct = new Map<Collection, Distinct>();

  constructor(root: Collection) {
    const holdersLast: Distinct[] = [];
    const enter = (value: Collection, holders: Holding[]): void => {
      const node: Distinct = { value, holders, count: value === root ? 1 : 0 };
      this.distinct.set(value, node);
      for (let index = 0; index < value.values.length; index++) {
        const inner = value.values[index]!;
        if (inner.bytes < MIN_DUPLICATE_BYTES || !isCollection(inner)) continue;
        const holding = { holder: node, step: stepAt(value, index) };
        // Most have one holder, and an array that is pushed to makes room for 16 more.
        if (!this.distinct.get(inner)?.holders.push(holding)) enter(inner, [holding]);
      }
      holdersLast.push(node);
    };
    enter(root, []);
    for (const node of holdersLast.toReversed()) for (const { holder } of node.holders) node.count += holder.count;
    const repeated = holdersLast.filter(({ holders }) => holders.length > 1);
    this.repeatedBytes = repeated.reduce((sum, { value, holders }) => sum + (holders.length - 1) * value.bytes, 0);
    this.groups = repeated.sort((a, b) => wastedBytes(b) - wastedBytes(a));
  }

  /** 1 for what is not repeated, or is too small to be tracked. */
  countOf(value: object): number {
    return this.distinct.get(value as Collection)?.count ?? 1;
  }

  pathsOf(value: object, most: number = Infinity): Path[] {
    const paths: Path[] = [];
    const climb = (node: Distinct, below: Path): void => {
      if (node.holders.length === 0) paths.push(below);
      for (const { holder, step } of node.holders) if (paths.length < most) climb(holder, [step, ...below]);
    };
    const node = this.distinct.get(value as Collection);
    if (node) climb(node, []);
    return paths.sort(comparePaths);
  }
}

export const duplicatesOf = memoizeRecent((root: Collection): Duplicates => new Duplicates(root));

/** The totals, which every object of a file is asked for at each keystroke. */
export const duplicationOf = memoize((root: Collection) => {
  const { repeatedBytes, groups } = duplicatesOf(root);
  return { repeatedBytes, groupCount: groups.length };
});
