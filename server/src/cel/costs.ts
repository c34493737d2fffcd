/** What the rules of one version's schema cost in one release of Kubernetes. */
import { memoize } from '../core/model/memoize';
import type { Mapping } from '../core/model/value';
import { most, plus, times } from './estimate/arithmetic';
import { expressionsOf, occurrences, type SchemaExpression } from './expressions';
import { ExpressionError } from './language/expression';
import type { Novelty } from './language/parse';
import { RULE_LIMIT, TOTAL_LIMIT } from './limits';
import { nearestRelease, type Release } from './releases';

/** The release to judge by. One that nobody chose gives way where a rule needs a newer one. */
export interface Target {
  readonly minor: number;
  readonly isChosen: boolean;
}

export interface ExpressionCost {
  readonly expression: SchemaExpression;
  /** What `cost` was estimated by. */
  readonly release: Release;
  /** Of all its runs. Absent where the target cannot compile it. */
  readonly cost?: bigint;
  /** What it uses that the target lacks. */
  readonly lacking?: Novelty;
}

export interface SchemaCost {
  readonly expressions: readonly ExpressionCost[];
  /** Of those that have a cost. */
  readonly total: bigint;
  readonly highest: bigint;
  /** Every expression has a cost. */
  readonly isComplete: boolean;
}

function costOf(expression: SchemaExpression, target: Target): ExpressionCost {
  const { compiled, site, key } = expression;
  if (compiled instanceof ExpressionError) return { expression, release: nearestRelease(target.minor) };
  const { newest } = compiled.checked;
  const lacking = newest && newest.since > target.minor ? newest : undefined;
  const release = nearestRelease(lacking?.since ?? target.minor);
  if (lacking && target.isChosen) return { expression, release, lacking };
  return {
    expression,
    release,
    lacking,
    cost: times(compiled.costIn(release), key === 'rule' ? occurrences(site) : 1n),
  };
}

function computeCosts(schema: Mapping, target: Target): SchemaCost {
  const expressions: ExpressionCost[] = [];
  let total = 0n;
  let highest = 0n;
  for (const expression of expressionsOf(schema)) {
    // The server does not look at the message of a rule that it cannot compile.
    if (expression.key === 'messageExpression' && expressions.at(-1)?.cost === undefined) continue;
    const own = costOf(expression, target);
    expressions.push(own);
    total = plus(total, own.cost ?? 0n);
    highest = most(highest, own.cost ?? 0n);
  }
  return { expressions, total, highest, isComplete: expressions.every(({ cost }) => cost !== undefined) };
}

const knownCosts = memoize<Mapping, Map<string, SchemaCost>>(() => new Map());

export function costsOf(schema: Mapping, target: Target): SchemaCost {
  const known = knownCosts(schema);
  const key = `${target.minor} ${target.isChosen}`;
  const costs = known.get(key) ?? computeCosts(schema, target);
  known.set(key, costs);
  return costs;
}

/** How much of the nearer limit it takes: over 1 where it is refused. */
export function shareOf({ total, highest }: Pick<SchemaCost, 'total' | 'highest'>): number {
  return Math.max(Number(total) / Number(TOTAL_LIMIT), Number(highest) / Number(RULE_LIMIT));
}
