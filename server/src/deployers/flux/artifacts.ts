/** An ArtifactGenerator cuts a repository into artifacts. kubefit follows those that are copies of whole folders. */
import { posix } from 'node:path';
import { getItems, getString } from '../../core/model/access';
import type { Mapping, Value } from '../../core/model/value';

export interface Copied {
  readonly generator: Mapping;
  /** The entry of its `sources`. */
  readonly source: Value;
  /** From the root of that source. */
  readonly path: string;
}

const tidied = (path: string): string => posix.join('/', path, '/');

/** Where `path` of an artifact came from. The last copy wins, as it overwrites the others. */
export function copiedFrom(generators: readonly Mapping[], artifact: string, path: string): Copied | undefined {
  for (const generator of generators) {
    const entry = getItems(generator, 'spec', 'artifacts').find((each) => getString(each, 'name') === artifact);
    for (const copy of getItems(entry, 'copy').toReversed()) {
      const [, alias, from = ''] = /^@([\w-]+)\/([^*?[]*)\*\*$/.exec(getString(copy, 'from') ?? '') ?? [];
      const to = tidied((getString(copy, 'to') ?? '').replace(/^@artifact/, ''));
      const source = getItems(generator, 'spec', 'sources').find((each) => getString(each, 'alias') === alias);
      if (source && tidied(path).startsWith(to))
        return { generator, source, path: from + tidied(path).slice(to.length) };
    }
  }
  return undefined;
}
