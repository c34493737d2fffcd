import { join, resolve } from 'node:path';
import { isWithin, type GoEnvironment } from '../environment';
import { ArgumentError } from '../markers/arguments';
import { parseCrdOptions, type CrdOptions } from './options';
import { commandsOf, readScript, type Command, type Script } from './script';

/** One of controller-gen's `paths`. */
export interface Scope {
  readonly folder: string;
  readonly isRecursive: boolean;
}

/** A command that writes CRDs. */
export interface Invocation {
  readonly file: string;
  /** Undefined where they cannot be told without running something. */
  readonly options?: CrdOptions;
  readonly scopes: readonly Scope[];
  readonly outputFolder?: string;
}

/** What the build files in one folder say of controller-gen. */
export interface BuildFiles {
  readonly invocations: readonly Invocation[];
  readonly version?: string;
  /** Whether any names the generator, understood or not. */
  readonly mentionsGenerator: boolean;
  readonly makefile?: string;
  /** The Makefile or script that runs `kubefit fix`. */
  readonly fixStepIn?: string;
  /** The files that this was read from. */
  readonly files: readonly string[];
}

export function covers(scopes: readonly Scope[], folder: string): boolean {
  return scopes.some((scope) => (scope.isRecursive ? isWithin(scope.folder, folder) : scope.folder === folder));
}

const GENERATOR = /controller[-_]?gen/i;
const KUBEFIT = /kubefit/i;
export const MAKEFILES: readonly string[] = ['GNUmakefile', 'makefile', 'Makefile'];
const SCRIPT_FOLDERS = ['hack', 'scripts'];

/** A pattern that is an import path, or has an unknown variable, is taken for all below the command's folder. */
function scopeOf(pattern: string, folder: string): Scope {
  if (pattern.includes('$') || !/^(\.|\/|[A-Za-z]:)/.test(pattern)) return { folder, isRecursive: true };
  return { folder: resolve(folder, pattern.replace(/\.\.\.$/, '')), isRecursive: pattern.endsWith('...') };
}

function optionsOf(word: string): CrdOptions | undefined {
  try {
    return word.replace(/headerFile=[^,]*/, '').includes('$') ? undefined : parseCrdOptions(word);
  } catch (error) {
    if (error instanceof ArgumentError) return undefined;
    throw error;
  }
}

function invocationOf({ words, folder }: Command, file: string): Invocation | undefined {
  const start = words.findIndex((word) => GENERATOR.test(word));
  const crd = start < 0 ? undefined : words.slice(start).find((word) => /^\+?crd(:|$)/.test(word));
  if (!crd) return undefined;
  const valuesOf = (pattern: RegExp): string[] => words.flatMap((word) => pattern.exec(word)?.[1] ?? []);
  const patterns = valuesOf(/^paths=(.*)/)
    .flatMap((list) => list.replace(/^\{(.*)\}$/, '$1').split(/[,;]/))
    .map((each) => each.trim().replaceAll('"', ''));
  const output =
    valuesOf(/^\+?output:crd:(?:dir|artifacts:config)=([^,]*)/)[0] ??
    valuesOf(/^\+?output:(?:dir|artifacts:config)=([^,]*)/)[0] ??
    'config/crd';
  return {
    file,
    options: optionsOf(crd.replace(/^\+/, '')),
    scopes: (patterns.length > 0 ? patterns : ['.']).map((pattern) => scopeOf(pattern, folder)),
    outputFolder: output.includes('$') ? undefined : resolve(folder, output),
  };
}

function versionIn(commands: readonly Command[], variables: ReadonlyMap<string, string>): string | undefined {
  const pinned = commands
    .flatMap(({ words }) => words)
    .flatMap((word) => /controller-gen[@,](v\d+\.\d+\.\d+[\w.+-]*)/.exec(word)?.[1] ?? []);
  const named = [...variables].flatMap(([name, value]) =>
    /CONTROLLER_?(GEN|TOOLS)\w*_VER/i.test(name) && /^v?\d+\.\d+\.\d+\S*$/.test(value) ? [value] : [],
  );
  return pinned[0] ?? named[0];
}

export function generateDirectives(goText: string): string[] {
  return goText.includes('//go:generate')
    ? [...goText.matchAll(/^\/\/go:generate\s+(.*)/gm)].map(([, line]) => line!)
    : [];
}

export function readBuildFiles(folder: string, environment: GoEnvironment): BuildFiles {
  const isWanted = (line: string): boolean => GENERATOR.test(line) || KUBEFIT.test(line);
  const filesIn = (each: string, ending: string): string[] =>
    environment
      .list(each)
      ?.files.filter((name) => name.endsWith(ending))
      .map((name) => join(each, name)) ?? [];
  const makefile = MAKEFILES.filter((name) => environment.list(folder)?.files.includes(name)).map((name) =>
    join(folder, name),
  )[0];
  const made = makefile
    ? [readScript(makefile, folder, environment, (line) => isWanted(line) || line.includes('.sh'))]
    : [];
  const called = made.flatMap(({ commands }) =>
    commands.flatMap((command) =>
      command.words
        .filter((word) => word.endsWith('.sh'))
        .map((word) => resolve(command.folder, word.replace(/^[@-]+/, ''))),
    ),
  );
  const shellScripts = [
    ...new Set([...called, ...SCRIPT_FOLDERS.flatMap((name) => filesIn(join(folder, name), '.sh'))]),
  ].filter((file) => isWanted(environment.read(file) ?? ''));
  const generateScript = (file: string): Script[] => {
    const commands = generateDirectives(environment.read(file) ?? '')
      .filter(isWanted)
      .flatMap((line) => commandsOf(line, folder));
    return commands.length > 0 ? [{ commands, files: [file], variables: new Map() }] : [];
  };
  const scripts = [
    ...made,
    ...filesIn(folder, '.go').flatMap(generateScript),
    ...shellScripts.map((file) => readScript(file, folder, environment, isWanted)),
  ];
  const runsFix = ({ words }: Command): boolean =>
    words.some((word, index) => word === 'fix' && words.slice(0, index).some((each) => KUBEFIT.test(each))) &&
    words.includes('--write');
  return {
    invocations: scripts.flatMap(({ commands, files }) =>
      commands.flatMap((command) => invocationOf(command, files[0]!) ?? []),
    ),
    version: scripts.map(({ commands, variables }) => versionIn(commands, variables)).find(Boolean),
    mentionsGenerator: scripts.some(({ commands }) =>
      commands.some(({ words }) => words.some((word) => GENERATOR.test(word))),
    ),
    makefile,
    fixStepIn: scripts.find(({ commands }) => commands.some(runsFix))?.files[0],
    files: scripts.flatMap(({ files }) => files),
  };
}
