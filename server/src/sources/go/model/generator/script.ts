import { dirname, resolve } from 'node:path';
import type { GoEnvironment } from '../environment';

/** A command as its words, with variables put in where their values are known. */
export interface Command {
  readonly words: readonly string[];
  /** Where it runs. */
  readonly folder: string;
}

export interface Script {
  readonly commands: readonly Command[];
  readonly variables: ReadonlyMap<string, string>;
  /** It and the files that it includes. */
  readonly files: readonly string[];
}

const ASSIGNMENT = /^ *(?:(?:export|override|readonly|local) +)?([A-Za-z_][\w.-]*)[ \t]*(\?|\+|:{1,3})?=[ \t]*(.*)$/;
const SHELL_DEFAULT = /^: "?\$\{(\w+):?=([^{}]*)\}"?/;
const REFERENCE = /\$(?:\(([\w.-]+)\)|\{([\w.-]+)(?::?-([^{}]*))?\}|([A-Za-z_]\w*))/g;
/** The usual ways in which a Makefile or script names the top of its project. */
const OWN_FOLDER =
  /^\$\(shell pwd\)$|^\$\((?:pwd|CURDIR|PWD)\)$|MAKEFILE_LIST\)+$|--show-toplevel\)"?$|BASH_SOURCE.*\/\.\./;
const PROGRAM_NAME = /(GEN|KUBEFIT|BIN|BINARY|PATH|CMD)$/i;
const MAX_EXPANSIONS = 8;
const MAX_LENGTH = 20_000;

function expand(text: string, variables: ReadonlyMap<string, string>): string {
  let expanded = text;
  for (let round = 0; round < MAX_EXPANSIONS && expanded.includes('$') && expanded.length < MAX_LENGTH; round++) {
    expanded = expanded.replace(
      REFERENCE,
      (whole, inParens?: string, inBraces?: string, fallback?: string, bare?: string) =>
        variables.get(inParens ?? inBraces ?? bare!) ?? fallback ?? whole,
    );
  }
  return expanded;
}

/** Splits a shell line into commands, and follows its `cd`. */
export function commandsOf(line: string, startFolder: string): Command[] {
  const commands: Command[] = [];
  let folder = startFolder;
  let words: string[] = [];
  for (const token of [...(line.match(/[;&|]+|(?:"[^"]*"|'[^']*'|[^\s;&|"'])+/g) ?? []), ';']) {
    if (!/^[;&|]/.test(token)) {
      words.push(token.replace(/"([^"]*)"|'([^']*)'/g, '$1$2'));
      continue;
    }
    if (/^[@(-]*cd$/.test(words[0] ?? '') && words[1] && !words[1].includes('$')) folder = resolve(folder, words[1]);
    else if (words.length > 0) commands.push({ words, folder });
    words = [];
  }
  return commands;
}

/**
 * Reads a Makefile or shell script without running it. A variable that conditions set in different ways stays
 * unknown. Only the lines that `isWanted`, once expanded, become commands.
 */
export function readScript(
  file: string,
  folder: string,
  environment: GoEnvironment,
  isWanted: (line: string) => boolean,
): Script {
  const variables = new Map([
    ['CURDIR', folder],
    ['PWD', folder],
  ]);
  const ambiguous = new Set<string>();
  const files: string[] = [];
  const lines: string[] = [];
  const assign = (name: string, operator: string | undefined, written: string, isConditional: boolean): void => {
    const text = written
      .replace(/(^|\s)#.*/, '')
      .trim()
      .replace(new RegExp(`\\$\\{${name.replaceAll('.', '\\.')}:?-([^{}]*)\\}`), '$1');
    const earlier = variables.get(name);
    if (operator === '?' && earlier !== undefined && !isConditional) return;
    const unquoted = file.endsWith('.sh') ? text.replace(/^"([^"]*)"$|^'([^']*)'$/, '$1$2') : text;
    const value = OWN_FOLDER.test(text)
      ? folder
      : operator === '+'
        ? `${earlier ?? ''} ${text}`
        : operator?.[0] === ':'
          ? expand(text, variables)
          : unquoted;
    if (isConditional && earlier !== undefined && earlier !== value) ambiguous.add(name);
    variables.set(name, value);
  };
  const read = (path: string): void => {
    if (files.includes(path)) return;
    files.push(path);
    let conditions = 0;
    for (const line of environment
      .read(path)
      ?.replace(/\\\r?\n/g, ' ')
      .split(/\r?\n/) ?? []) {
      const [, name, operator, value] = ASSIGNMENT.exec(line.replace(SHELL_DEFAULT, '$1?=$2')) ?? [];
      const included = /^[-s]?include\s+(.*)/.exec(line)?.[1];
      if (/^ *ifn?(eq|def)\b/.test(line)) conditions++;
      else if (/^ *endif\b/.test(line)) conditions--;
      else if (included)
        for (const each of expand(included, variables).split(/\s+/)) read(resolve(dirname(file), each));
      else if (name) assign(name, operator, value!, conditions > 0);
      else if (!/^\s*@?#/.test(line)) lines.push(line);
    }
  };
  read(file);
  // Left as they are written, such variables still tell which program runs.
  const hidesProgram = (name: string): boolean =>
    isWanted(name) && PROGRAM_NAME.test(name) && !isWanted(expand(`\${${name}}`, variables));
  for (const name of [...ambiguous, ...[...variables.keys()].filter(hidesProgram)]) variables.delete(name);
  const commands = lines
    .map((line) => expand(line, variables))
    .filter(isWanted)
    .flatMap((line) => commandsOf(line, folder));
  return {
    commands,
    files,
    variables: new Map([...variables].map(([name, value]) => [name, expand(value, variables)])),
  };
}
