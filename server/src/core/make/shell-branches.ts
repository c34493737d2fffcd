/** Which branches of the shell's `if` run, as far as plain tests of known text tell. */
import { isKnown } from './traced';

interface Branching {
  /** Whether the present branch runs; undefined where that cannot be told. */
  runs: boolean | undefined;
  /** Whether an earlier one did. */
  ran: boolean | undefined;
  /** The commands of the condition that is being read. */
  condition?: (readonly string[])[];
}

function outcomeOf([program, ...words]: readonly string[]): boolean | undefined {
  if (!/^(\[\[?|test)$/.test(program ?? '') || !words.every(isKnown)) return undefined;
  const [first, second, third] = program === 'test' ? words : words.slice(0, -1);
  if (third === undefined) return first === '-z' || first === '-n' ? (first === '-z') === !second : undefined;
  if (!/^[=!]?=$/.test(second ?? '') || words.length > 4 || /[*?[]/.test(third)) return undefined;
  return (first === third) === (second !== '!=');
}

export class Branches {
  private readonly open: Branching[] = [];

  get isSkipped(): boolean {
    return this.open.some(({ runs }) => runs === false);
  }

  get isInDoubt(): boolean {
    return this.open.some(({ runs }) => runs === undefined);
  }

  followKeyword(keyword: string): void {
    const innermost = this.open.at(-1);
    if (keyword === 'if') this.open.push({ runs: true, ran: false, condition: [] });
    else if (keyword === 'case') this.open.push({ runs: undefined, ran: undefined });
    else if (keyword === 'fi' || keyword === 'esac') this.open.pop();
    else if (keyword === '!') this.followCommand([keyword]);
    else if (innermost && keyword === 'elif') Object.assign(innermost, { runs: innermost.ran !== true, condition: [] });
    else if (innermost && (keyword === 'then' || keyword === 'else')) {
      const { ran, condition = [] } = innermost;
      const holds = keyword === 'else' || (condition.length === 1 ? outcomeOf(condition[0] ?? []) : undefined);
      const runs = ran === true || holds === false ? false : ran === false ? holds : undefined;
      Object.assign(innermost, { runs, ran: holds === false ? ran : ran || holds, condition: undefined });
    }
  }

  followCommand(words: readonly string[]): void {
    this.open.at(-1)?.condition?.push(words);
  }
}
