// Runs benchmarks by name: `npm run bench -- typing refusal`. Each is a file in this folder that prints its own figures.
import { spawnSync } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { installDependencies, root } from '../scripts/project.mjs';

const USUAL = ['typing', 'opening', 'aliases', 'beside', 'command', 'refusal', 'repository', 'growth'];
const ALL = [...USUAL, 'scale', 'fit', 'go', 'argocd', 'cel'];
const asked = process.argv.slice(2);
const names = asked.length === 0 ? USUAL : asked.flatMap((name) => (name === 'all' ? ALL : [name]));
const entryOf = (name) => join(root, 'bench', `${name}.ts`);
const unknown = names.find((name) => !ALL.includes(name));
if (unknown) {
  console.error(`There is no benchmark "${unknown}". There are: ${ALL.join(', ')}; or all.`);
  process.exit(2);
}

installDependencies();
(await import('../scripts/tools.mjs')).installTools();
await import('../esbuild.mjs');
const { build } = await import('esbuild');
// One level below the root, like this folder, so that paths relative to a bundle still hold.
const folder = mkdtempSync(join(root, '.bench-'));
try {
  for (const name of names) {
    const outfile = join(folder, `${name}.mjs`);
    await build({
      entryPoints: [entryOf(name)],
      outfile,
      bundle: true,
      platform: 'node',
      format: 'esm',
      packages: 'external',
      logLevel: 'warning',
    });
    console.log(`\n## ${name}\n`);
    if (spawnSync(process.execPath, [outfile], { cwd: root, stdio: 'inherit' }).status !== 0) process.exitCode = 1;
  }
} finally {
  rmSync(folder, { recursive: true, force: true });
}
