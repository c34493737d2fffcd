import { DEFAULT_LIMITS, type ApplyMode, type Limits } from '../core/measure/limits';
import { groupBy } from '../core/model/group-by';
import { labelOf } from '../core/model/identity';
import type { Value } from '../core/model/value';
import type { Setting } from './declare';
import { Globs } from './globs';
import type { Config, ObjectEntry, PathEntry } from './schema';

const DEFAULT_WARN_AT = 0.9;

export interface PathSettings {
  /** With the glob of the entry that set it. */
  readonly apply?: { readonly modes: readonly ApplyMode[]; readonly match: string };
  readonly namespace?: string;
  readonly silence: readonly string[];
  /** Those that match. */
  readonly entries: readonly PathEntry[];
}

export interface ObjectSettings {
  readonly budget?: number;
  readonly silence: readonly string[];
  /** Those that match. */
  readonly entries: readonly ObjectEntry[];
}

const isSection = (value: unknown): value is object => typeof value === 'object' && !Array.isArray(value);

/** As these parts of a file give it, the last one winning. The file's schema has vouched for its type. */
export function valueIn<Value>(parts: readonly object[], { key }: Setting<Value>): Value | undefined {
  return parts
    .map((part): unknown => Reflect.get(part, key))
    .reduce((a, b) => (isSection(a) && isSection(b) ? { ...a, ...b } : (b ?? a)), undefined) as Value | undefined;
}

export function modesOf(apply: ApplyMode | readonly ApplyMode[]): ApplyMode[] {
  return [...new Set(typeof apply === 'string' ? [apply] : apply)];
}

const ANY_NAME = '/*';

/** Of `KIND/NAME`. */
export function nameIn(label: string): string {
  return label.replace(/^[^/]*\/?/, '');
}

/** Whether `KIND/NAME` matches a pattern in which `*` stands for any text. The kind's case does not matter. */
export function matchesObject(pattern: string, object: Value): boolean {
  const lowerKind = (label: string): string => label.replace(/^[^/]*/, (kind) => kind.toLowerCase());
  const label = lowerKind(labelOf(object));
  const [head = '', ...rest] = lowerKind(pattern)
    .replace(/^crd\//, 'customresourcedefinition/')
    .split('*');
  const tail = rest.pop();
  if (tail === undefined || !label.startsWith(head)) return label === head;
  let at = head.length;
  for (const part of rest) {
    at = label.indexOf(part, at);
    if (at < 0) return false;
    at += part.length;
  }
  return label.length - tail.length >= at && label.endsWith(tail);
}

/** One `.kubefit.yaml`, with its defaults. Paths are from its folder, with forward slashes. */
export class Settings {
  readonly limits: Limits;
  readonly warnAt: number;
  private readonly ignored: Globs<string>;
  private readonly paths: Globs<PathEntry>;
  /** With their places in the list. A file may have an entry for each of thousands of objects. */
  private readonly objectsByName: ReadonlyMap<string, readonly [number, ObjectEntry][]>;

  constructor(readonly config: Config) {
    this.limits = config.limits ? { ...DEFAULT_LIMITS, ...config.limits } : DEFAULT_LIMITS;
    this.warnAt = config.warnAt ?? DEFAULT_WARN_AT;
    this.ignored = new Globs(config.ignore ?? [], (glob) => glob);
    this.paths = new Globs(config.paths ?? [], ({ match }) => match);
    this.objectsByName = groupBy((config.objects ?? []).entries(), ([, { match }]) =>
      match.includes('*') ? ANY_NAME : nameIn(match),
    );
  }

  ignores(path: string): boolean {
    return this.ignored.matching(path).length > 0;
  }

  /** A feature's own setting: at the top of the file, and for a path or an object where these are given. */
  get<Value>(setting: Setting<Value>, { path, object }: Target = {}): Value | undefined {
    const { scopes = [] } = setting;
    const paths = path !== undefined && scopes.includes('paths') ? this.forPath(path).entries : [];
    const objects = object && scopes.includes('objects') ? this.forObject(object).entries : [];
    return valueIn([this.config, ...paths, ...objects], setting);
  }

  forPath(path: string): PathSettings {
    const entries = this.paths.matching(path);
    const applied = entries.findLast(({ apply }) => apply);
    return {
      apply: applied?.apply && { modes: modesOf(applied.apply), match: applied.match },
      namespace: entries.findLast(({ namespace }) => namespace)?.namespace ?? this.config.namespace,
      silence: [this.config, ...entries].flatMap(({ silence }) => silence ?? []),
      entries,
    };
  }

  forObject(object: Value): ObjectSettings {
    const entries = [nameIn(labelOf(object)), ANY_NAME]
      .flatMap((name) => this.objectsByName.get(name) ?? [])
      .sort(([a], [b]) => a - b)
      .map(([, entry]) => entry)
      .filter(({ match }) => matchesObject(match, object));
    return {
      budget: entries.findLast(({ budget }) => budget)?.budget,
      silence: entries.flatMap(({ silence }) => silence ?? []),
      entries,
    };
  }
}

interface Target {
  readonly path?: string;
  readonly object?: Value;
}
