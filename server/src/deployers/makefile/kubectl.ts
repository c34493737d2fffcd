/** How a Makefile installs things, from its own kubectl commands. */
import type { ApplyMode } from '../../core/measure/limits';

export interface KubectlCommand {
  readonly mode: ApplyMode;
  readonly target: string;
  /** The words of the command line that could be paths. */
  readonly paths: readonly string[];
}

const VARIABLE = /^(?:export\s+)?([A-Za-z_]\w*)\s*[:?+]?=\s*(.*)$/;
const KUBECTL = /(?:\bkubectl|\$[({]KUBECTL\w*[)}])"?\s(?:[^|;&]*?\s)??(apply|create|replace)\s([^|;&]*)/g;
const INSTALLING_TARGET = /^(install|deploy|apply)|crds?$/;

function expand(line: string, variables: ReadonlyMap<string, string>): string {
  return line.replace(/\$[({](\w+)[)}]/g, (reference, name: string) =>
    /^KUBECTL(_BIN|_CMD)?$/.test(name) ? 'kubectl' : (variables.get(name) ?? reference),
  );
}

function modeOf(verb: string, flags: string): ApplyMode | undefined {
  if (!/(^|\s)(-f|-k|--filename|--kustomize)/.test(flags) || /--dry-run|https?:\/\//.test(flags)) return undefined;
  if (verb !== 'apply') return /--save-config(?!=false)/.test(flags) ? 'client-side' : 'create';
  return /--server-side(?!=false)/.test(flags) ? 'server-side' : 'client-side';
}

export function kubectlCommands(makefile: string): KubectlCommand[] {
  const lines = makefile.replace(/\\\r?\n/g, ' ').split(/\r?\n/);
  const variables = new Map(
    lines
      .map((line) => VARIABLE.exec(line))
      .flatMap((found) => (found ? [[found[1]!, found[2]!.trim()] as const] : [])),
  );
  const commands: KubectlCommand[] = [];
  let target = '';
  for (const written of lines) {
    if (!written.startsWith('\t')) target = /^(\w[\w./-]*)\s*:(?!=)/.exec(written)?.[1] ?? target;
    if (!written.startsWith('\t') || /^\s*[@-]?\s*(#|echo\s[^|]*$)/.test(written)) continue;
    const line = expand(written, variables);
    const paths = line
      .split(/[\s"'=|;()]+/)
      .map((word) => word.replace(/^\.\//, '').replace(/\/(\*.*)?$/, ''))
      .filter((word) => /^[\w.][\w./-]*$/.test(word));
    for (const [, verb, flags] of line.matchAll(KUBECTL)) {
      const mode = modeOf(verb!, flags!);
      if (mode) commands.push({ mode, target, paths });
    }
  }
  return commands;
}

/** The commands that name `path` or a folder above it; else those of the targets that install. `path` is from the Makefile's folder. */
export function commandsFor(commands: readonly KubectlCommand[], path: string): KubectlCommand[] {
  const naming = commands.filter(({ paths }) =>
    paths.some((named) => named === '.' || path === named || path.startsWith(`${named}/`)),
  );
  return naming.length > 0 ? naming : commands.filter(({ target }) => INSTALLING_TARGET.test(target));
}
