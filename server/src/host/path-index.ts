import { groupBy } from '../core/model/group-by';
import { foldersUpFrom } from './paths';

/** Things that each name some files and folders. There may be one for each of thousands of files. */
export class PathIndex<Item extends { readonly paths: readonly string[] }> {
  private readonly byPath: ReadonlyMap<string, readonly { item: Item; order: number }[]>;

  constructor(items: readonly Item[]) {
    this.byPath = groupBy(
      items.flatMap((item, order) => item.paths.map((path) => ({ item, order, path }))),
      ({ path }) => path,
    );
  }

  /** Those that name the file or a folder above it, in the order given. */
  around(file: string): Item[] {
    const entries = foldersUpFrom(file).flatMap((path) => this.byPath.get(path) ?? []);
    return [...new Set(entries.sort((a, b) => a.order - b.order).map(({ item }) => item))];
  }
}
