/** A CEL expression as the API server sees it: operators are calls, and macros are loops. */

/** Offsets in the expression's text. */
export interface Span {
  readonly start: number;
  readonly end: number;
}

export type Expression = Literal | Name | Select | Call | ListLiteral | MapLiteral | Loop;

export interface Literal {
  readonly kind: 'literal';
  readonly span: Span;
  readonly type: 'bool' | 'int' | 'uint' | 'double' | 'string' | 'bytes' | 'null';
  /** Code points of a string, the length of bytes, else 1. */
  readonly size: number;
  /** Of an int or a string. */
  readonly value?: bigint | string;
}

export interface Name {
  readonly kind: 'name';
  readonly span: Span;
  readonly name: string;
}

export interface Select {
  readonly kind: 'select';
  readonly span: Span;
  readonly operand: Expression;
  readonly field: string;
  /** `a.b`, `a.?b` or `has(a.b)` */
  readonly form: 'value' | 'optional' | 'presence';
}

export interface Call {
  readonly kind: 'call';
  readonly span: Span;
  readonly name: string;
  readonly target?: Expression;
  readonly args: readonly Expression[];
}

/** A value in a list or map. `optional` is the `?` of `[?a]` and `{?k: v}`. */
export interface Element {
  readonly value: Expression;
  readonly optional: boolean;
}

export interface ListLiteral {
  readonly kind: 'list';
  readonly span: Span;
  readonly elements: readonly Element[];
}

export interface MapLiteral {
  readonly kind: 'map';
  readonly span: Span;
  readonly keys: readonly Expression[];
  readonly elements: readonly Element[];
}

export interface Loop {
  readonly kind: 'loop';
  readonly span: Span;
  readonly range: Expression;
  /** One or two. None where the loop runs over nothing, and only binds `accumulator` for `result`. */
  readonly variables: readonly string[];
  readonly accumulator: string;
  readonly initial: Expression;
  readonly condition: Expression;
  readonly step: Expression;
  readonly result: Expression;
}

/** Why the API server cannot compile an expression. */
export class ExpressionError extends Error {
  constructor(
    readonly reason: 'syntax' | 'type' | 'unknown-name' | 'too-long' | 'too-deep',
    message: string,
    readonly span?: Span,
  ) {
    super(message);
  }
}
