/** The globs of a settings file. It may have one for each of thousands of files, so each is tried only in its own folder. */
import picomatch from 'picomatch';
import { groupBy } from '../core/model/group-by';

/** To picomatch, `|` parts alternatives even outside brackets, so that what stands before it is not common to them. */
const PLAIN_START = /^(?!.*\|)(?:(?!\.\/)[\w.-]+\/)*/s;

interface Glob<Item> {
  readonly item: Item;
  readonly order: number;
  /** The steps that all its matches begin with, each with its slash. */
  readonly start: string;
  matches(path: string): boolean;
}

/** A glob that names a folder covers what is in it. */
function compile(glob: string): Pick<Glob<unknown>, 'start' | 'matches'> {
  const bare = glob.replace(/^\.?\//, '').replace(/\/$/, '') || '**';
  return { start: PLAIN_START.exec(`${bare}/`)?.[0] ?? '', matches: picomatch([bare, `${bare}/**`], { dot: true }) };
}

function startsOf(path: string): string[] {
  return ['', ...path.split('/').map((_, index, steps) => `${steps.slice(0, index + 1).join('/')}/`)];
}

export class Globs<Item> {
  private readonly byStart: ReadonlyMap<string, readonly Glob<Item>[]>;

  constructor(items: readonly Item[], globOf: (item: Item) => string) {
    const globs = items.map((item, order) => ({ item, order, ...compile(globOf(item)) }));
    this.byStart = groupBy(globs, ({ start }) => start);
  }

  /** In the order given. */
  matching(path: string): Item[] {
    return startsOf(path)
      .flatMap((start) => this.byStart.get(start) ?? [])
      .filter(({ matches }) => matches(path))
      .sort((a, b) => a.order - b.order)
      .map(({ item }) => item);
  }
}
