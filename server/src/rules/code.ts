/** A hint stays out of an editor's list of problems. */
export type Severity = 'error' | 'warning' | 'info' | 'hint';

/**
 * - `limit`: the object is over, or near, a limit in bytes.
 * - `budget`: it is over what the project allows itself.
 * - `refusal`: a cluster refuses it for another reason.
 * - `unmeasured`: something could not be measured, which a check never takes for a pass.
 * - `advice`: nothing fails.
 */
export type CodeType = 'limit' | 'budget' | 'refusal' | 'unmeasured' | 'advice';

/** A diagnostic code. Each is declared once, beside what raises it, and has a page: docs/rules/NAME.md. */
export interface Code {
  readonly name: string;
  readonly type: CodeType;
  /** The usual one. A finding may have another. */
  readonly severity: Severity;
  /** One line, without a full stop. */
  readonly summary: string;
  readonly canBeSilenced: boolean;
  /** The names of the fixes that answer it, besides those that answer its whole type. */
  readonly fixes?: readonly string[];
}

/** All that a feature declares, its rules' first. Several rules may raise one code. */
export function codesOf({ rules = [], codes = [] }: Declarer): Code[] {
  return [...new Set([...rules.flatMap((rule) => rule.codes), ...codes])];
}

interface Declarer {
  readonly rules?: readonly { readonly codes: readonly Code[] }[];
  readonly codes?: readonly Code[];
}
