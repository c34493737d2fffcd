/** What the go command knows of this machine. */
import { existsSync, readFileSync, realpathSync } from 'node:fs';
import { homedir } from 'node:os';
import { delimiter, dirname, join, parse } from 'node:path';
import { ProgramError, findProgram, runProgram } from './program';

const SYSTEMS: Readonly<Record<string, string>> = { win32: 'windows', sunos: 'solaris' };
const ARCHITECTURES: Readonly<Record<string, string>> = { x64: 'amd64', ia32: '386', ppc64: 'ppc64le' };
const ASK_TIMEOUT_SECONDS = 5;
const USUAL_ROOT = '/usr/local/go';

export const PLATFORM = {
  os: SYSTEMS[process.platform] ?? process.platform,
  arch: ARCHITECTURES[process.arch] ?? process.arch,
};

/** Where `go env -w` writes. */
function settingsFile(variables: NodeJS.ProcessEnv): string {
  const configs = { win32: variables.APPDATA, darwin: join(homedir(), 'Library', 'Application Support') }[
    process.platform as string
  ];
  return variables.GOENV || join(configs ?? (variables.XDG_CONFIG_HOME || join(homedir(), '.config')), 'go', 'env');
}

function writtenSettings(file: string): Map<string, string> {
  try {
    return new Map(
      [...readFileSync(file, 'utf8').matchAll(/^(\w+)=(.*?)\r?$/gm)].map(([, name = '', value = '']) => [name, value]),
    );
  } catch {
    return new Map();
  }
}

function isRoot(folder: string): boolean {
  return existsSync(join(folder, 'src', 'time'));
}

/** Go's settings as `go env` would print them, each found when it is first asked for. */
export class GoSettings {
  private readonly written: ReadonlyMap<string, string>;
  private readonly found = new Map<string, string | undefined>();
  private asking?: Promise<boolean>;

  constructor(private readonly variables: NodeJS.ProcessEnv = process.env) {
    this.written = writtenSettings(settingsFile(variables));
  }

  /** Runs nothing. */
  get(name: string): string | undefined {
    if (!this.found.has(name))
      this.found.set(name, this.variables[name] || this.written.get(name) || this.fallback(name));
    return this.found.get(name);
  }

  /** Where `go` is a version manager's shim, only it can tell GOROOT. For a trusted workspace; resolves to whether it has. */
  askForRoot(): Promise<boolean> {
    return (this.asking ??= this.ask());
  }

  private async ask(): Promise<boolean> {
    const go = this.get('GOROOT') === undefined ? findProgram('go') : undefined;
    if (!go) return false;
    // Away from the project and with no download, nothing of the workspace's runs.
    const options = { permissions: { trusted: true }, cwd: parse(go).root, timeoutSeconds: ASK_TIMEOUT_SECONDS };
    const root = await runProgram(go, ['env', 'GOROOT'], options).then(
      (output) => output.toString().trim(),
      (error: unknown) => {
        if (!(error instanceof ProgramError)) throw error;
      },
    );
    if (root) this.found.set('GOROOT', root);
    return Boolean(root);
  }

  private fallback(name: string): string | undefined {
    if (name === 'GOMODCACHE')
      return join(this.get('GOPATH')?.split(delimiter)[0] ?? join(homedir(), 'go'), 'pkg', 'mod');
    if (name !== 'GOROOT') return undefined;
    const go = findProgram('go');
    return [go ? dirname(dirname(realpathSync(go))) : USUAL_ROOT].find(isRoot);
  }
}
