import { MAX_NODES } from '../model/capacity';
import { reread } from './reread';
import { Refusal, attempt } from './syntax';
import { readYamlTree, type Tree } from './tree';

const SHORTEST_STEP = 256 * 1024;
const MOST_STEPS = 64;

/**
 * Reads a long document as if it were typed in large pieces, and yields after each. Undefined where only a whole
 * reading will do: it is short, has aliases, or is refused.
 */
export function* readInSteps(text: string): Generator<void, Tree | undefined> {
  let step = Math.max(SHORTEST_STEP, Math.ceil(text.length / MOST_STEPS));
  if (text.length < 2 * step) return undefined;
  let tree: Tree | undefined;
  let nodes = 0;
  for (let done = 0, end = 0; done < text.length; ) {
    end = text.indexOf('\n', end + step) + 1 || text.length;
    const soFar = { length: end, slice: (from: number, to: number): string => text.slice(from, to) };
    const result: Tree | Refusal | undefined = attempt(() => (tree ? reread(tree, { start: done, oldEnd: done, newEnd: end }, soFar) : readYamlTree(text.slice(0, end))));
    if (result instanceof Refusal && end < text.length) {
      // The piece may end inside quotes or brackets. Doubling keeps the retries linear.
      step *= 2;
    } else {
      if (!result || result instanceof Refusal || (nodes += result.nodesRead) > MAX_NODES) return undefined;
      tree = result;
      done = end;
    }
    yield;
  }
  return tree;
}
