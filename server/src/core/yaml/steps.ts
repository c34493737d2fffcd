import type { EarlierBlocks } from './earlier-blocks';
import { reread } from './reread';
import { FileRefusal, Refusal, attempt, type SyntaxNode } from './syntax';
import { readYamlTree, type Tree } from './tree';

const SHORTEST_STEP = 256 * 1024;
const MOST_STEPS = 256;
const FEW_NODES = 10;
const WIDE_COLLECTION = 5000;

function endsInWideCollection({ entries }: SyntaxNode): boolean {
  const last = entries.at(-1);
  return last !== undefined && (entries.length > WIDE_COLLECTION || endsInWideCollection(last.node));
}

/** Reads a long document as if it were typed in large pieces, and yields after each. */
export function* readInSteps(
  text: string,
  nodeAllowance: number,
  earlierBlocks: EarlierBlocks,
): Generator<void, Tree | Refusal> {
  let step = Math.max(SHORTEST_STEP, Math.ceil(text.length / MOST_STEPS));
  let tree: Tree | undefined;
  let nodesRead = 0;
  for (let done = 0, end = 0; ; yield) {
    end = text.indexOf('\n', end + step) + 1 || text.length;
    const soFar = { length: end, slice: (from: number, to: number): string => text.slice(from, to) };
    const result: Tree | Refusal | undefined = tree
      ? reread(tree, { start: done, oldEnd: done, newEnd: end }, soFar, {
          nodeAllowance: nodeAllowance - nodesRead,
          earlierBlocks,
        })
      : attempt(() => readYamlTree(text.slice(0, end), { nodeAllowance, earlierBlocks }));
    if (!result) return attempt(() => readYamlTree(text, { nodeAllowance, earlierBlocks }));
    if (result instanceof Refusal) {
      if (end === text.length || result instanceof FileRefusal) return result;
      // The piece may end inside quotes or brackets. Doubling keeps the retries linear.
      step *= 2;
      continue;
    }
    nodesRead += result.nodesRead;
    if (end === text.length) return { ...result, nodesRead };
    // A long scalar is read again with each piece that adds to it, and a wide collection is built again.
    if (result.nodesRead < FEW_NODES || endsInWideCollection(result.root)) step *= 2;
    tree = result;
    done = end;
  }
}
