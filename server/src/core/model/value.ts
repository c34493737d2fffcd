/**
 * Immutable JSON values, free of positions. They are interned: equal values, key order aside, are one
 * object. So `===` compares whole trees, and a result cached by value survives edits elsewhere.
 */
export type Value = NullValue | BooleanValue | NumberValue | StringValue | Sequence | Mapping;

interface Sized {
  /** Length of the compact JSON, escaped as Go does. */
  readonly bytes: number;
  /** How many bytes that JSON grows by when it is put inside a JSON string, quotes aside. */
  readonly escapes: number;
  /** How many it is or holds. Few objects have any, and the others are spared a search for them. */
  readonly nulls: number;
  readonly hash: number;
}

export interface NullValue extends Sized {
  readonly kind: 'null';
}

export interface BooleanValue extends Sized {
  readonly kind: 'boolean';
  readonly value: boolean;
}

export interface NumberValue extends Sized {
  readonly kind: 'number';
  /** As JSON has it, since 64-bit integers do not fit a JavaScript number. */
  readonly text: string;
}

export interface StringValue extends Sized {
  readonly kind: 'string';
  readonly value: string;
}

export interface Sequence extends Sized {
  readonly kind: 'sequence';
  readonly values: readonly Value[];
}

export interface Mapping extends Sized {
  readonly kind: 'mapping';
  /** Sorted and distinct. */
  readonly keys: readonly string[];
  readonly values: readonly Value[];
}

export type Collection = Mapping | Sequence;

export function isCollection(value: Value): value is Collection {
  return value.kind === 'mapping' || value.kind === 'sequence';
}
