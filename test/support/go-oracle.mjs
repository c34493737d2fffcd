// Builds a small Go program against a release of another project's module. That takes minutes, so CI leaves it out.
import { execFileSync } from 'node:child_process';
import { copyFileSync, mkdirSync, readFileSync, readdirSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';

/** `sources` is the folder with its Go files. Returns the path of the program, in the folder `into`. */
export function buildOracle(sources, module, version, into) {
  const folder = resolve(into);
  const go = (...args) =>
    execFileSync('go', args, { cwd: folder, encoding: 'utf8', stdio: ['ignore', 'pipe', 'inherit'] });
  mkdirSync(folder, { recursive: true });
  for (const name of readdirSync(sources))
    if (name.endsWith('.go')) copyFileSync(join(sources, name), join(folder, name));
  writeFileSync(join(folder, 'go.mod'), 'module oracle\n');

  // A dependency's replace directives do not apply, and Kubernetes does not resolve without them.
  // Those that name a folder are for the project's own checkout.
  const { GoMod } = JSON.parse(go('mod', 'download', '-json', `${module}@${version}`));
  const upstream = readFileSync(GoMod, 'utf8')
    .replace(/^module .*/m, 'module oracle')
    .replace(/^.*=> \.\.?\/.*$/gm, '');
  writeFileSync(join(folder, 'go.mod'), `${upstream}\nrequire ${module} ${version}\n`);
  go('build', '-mod=mod', '-o', 'oracle', '.');
  return join(folder, 'oracle');
}
