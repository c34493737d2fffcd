import picomatch from 'picomatch';
import { DEFAULT_LIMITS, type ApplyMode, type Limits } from '../core/measure/limits';
import { labelOf } from '../core/model/identity';
import type { Value } from '../core/model/value';
import type { Config, ObjectSettings } from './schema';

const DEFAULT_WARN_AT = 0.9;

export interface PathSettings {
  /** With the glob of the entry that set it. */
  readonly apply?: { readonly modes: readonly ApplyMode[]; readonly match: string };
  readonly namespace?: string;
  readonly silence: readonly string[];
  readonly go: Config['go'];
}

export function modesOf(apply: ApplyMode | readonly ApplyMode[]): ApplyMode[] {
  return [...new Set(typeof apply === 'string' ? [apply] : apply)];
}

/** A glob that names a folder covers what is in it. */
function pathMatcher(glob: string): (path: string) => boolean {
  const bare = glob.replace(/^\.?\//, '').replace(/\/$/, '') || '**';
  return picomatch([bare, `${bare}/**`], { dot: true });
}

/** Whether `KIND/NAME` matches a pattern in which `*` stands for any text. The kind's case does not matter. */
export function matchesObject(pattern: string, object: Value): boolean {
  const lowerKind = (label: string): string => label.replace(/^[^/]*/, (kind) => kind.toLowerCase());
  const label = lowerKind(labelOf(object));
  const [head, ...rest] = lowerKind(pattern)
    .replace(/^crd\//, 'customresourcedefinition/')
    .split('*');
  const tail = rest.pop();
  if (tail === undefined || !label.startsWith(head!)) return label === head;
  let at = head!.length;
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
  private readonly ignored: readonly ((path: string) => boolean)[];
  private readonly pathMatchers: readonly ((path: string) => boolean)[];

  constructor(readonly config: Config) {
    this.limits = config.limits ? { ...DEFAULT_LIMITS, ...config.limits } : DEFAULT_LIMITS;
    this.warnAt = config.warnAt ?? DEFAULT_WARN_AT;
    this.ignored = (config.ignore ?? []).map(pathMatcher);
    this.pathMatchers = (config.paths ?? []).map(({ match }) => pathMatcher(match));
  }

  ignores(path: string): boolean {
    return this.ignored.some((matches) => matches(path));
  }

  forPath(path: string): PathSettings {
    const entries = (this.config.paths ?? []).filter((_, index) => this.pathMatchers[index]!(path));
    const applied = entries.findLast(({ apply }) => apply);
    return {
      apply: applied && { modes: modesOf(applied.apply!), match: applied.match },
      namespace: entries.findLast(({ namespace }) => namespace)?.namespace ?? this.config.namespace,
      silence: [this.config, ...entries].flatMap(({ silence }) => silence ?? []),
      go: entries.reduce((merged, { go }) => ({ ...merged, ...go }), this.config.go),
    };
  }

  /** All matching entries as one. */
  forObject(object: Value): Omit<ObjectSettings, 'match'> {
    const entries = (this.config.objects ?? []).filter(({ match }) => matchesObject(match, object));
    const fixes = entries.map(({ fix }) => fix).filter((fix) => fix !== undefined);
    return {
      budget: entries.findLast(({ budget }) => budget)?.budget,
      silence: entries.flatMap(({ silence }) => silence ?? []),
      fix: fixes.length > 0 ? fixes.reduce((merged, fix) => ({ ...merged, ...fix })) : undefined,
    };
  }
}
