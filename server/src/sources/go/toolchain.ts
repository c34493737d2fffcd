import { execFileSync } from 'node:child_process';
import { existsSync, readFileSync, realpathSync } from 'node:fs';
import { homedir } from 'node:os';
import { delimiter, dirname, isAbsolute, join, parse } from 'node:path';
import type { Platform } from './model/syntax/constraints';

const SYSTEMS: Readonly<Record<string, string>> = { win32: 'windows', sunos: 'solaris' };
const ARCHITECTURES: Readonly<Record<string, string>> = { x64: 'amd64', ia32: '386', ppc64: 'ppc64le' };
const ASK_TIMEOUT_MS = 5000;

export const PLATFORM: Platform = {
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
      [...readFileSync(file, 'utf8').matchAll(/^(\w+)=(.*?)\r?$/gm)].map(([, name, value]) => [name!, value!]),
    );
  } catch {
    return new Map();
  }
}

function findRoot(variables: NodeJS.ProcessEnv): string | undefined {
  const folders = [...(variables.PATH ?? '').split(delimiter), '/usr/local/go/bin'].filter(isAbsolute);
  const go = folders.map((folder) => join(folder, process.platform === 'win32' ? 'go.exe' : 'go')).find(existsSync);
  if (!go) return undefined;
  const root = dirname(dirname(realpathSync(go)));
  if (existsSync(join(root, 'src', 'time'))) return root;
  // A version manager's shim has to be asked. Away from the project and with no toolchain download, nothing of the workspace's runs.
  try {
    const options = {
      cwd: parse(go).root,
      env: { ...variables, GOTOOLCHAIN: 'local' },
      timeout: ASK_TIMEOUT_MS,
      stdio: 'pipe',
    } as const;
    return execFileSync(go, ['env', 'GOROOT'], options).toString().trim() || undefined;
  } catch {
    return undefined;
  }
}

/** Go's settings as `go env` would print them, each found when it is first asked for. */
export function goSettings(variables: NodeJS.ProcessEnv = process.env): (name: string) => string | undefined {
  const written = writtenSettings(settingsFile(variables));
  const found = new Map<string, string | undefined>();
  const fallback = (name: string): string | undefined => {
    if (name === 'GOMODCACHE')
      return join(setting('GOPATH')?.split(delimiter)[0] ?? join(homedir(), 'go'), 'pkg', 'mod');
    return name === 'GOROOT' ? findRoot(variables) : undefined;
  };
  const setting = (name: string): string | undefined => {
    if (!found.has(name)) found.set(name, variables[name] || written.get(name) || fallback(name));
    return found.get(name);
  };
  return setting;
}
