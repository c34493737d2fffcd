// Runs benchmarks by name: `npm run bench -- speed fit`. Each is a TypeScript file in this folder that prints its own figures.
import { spawnSync } from 'node:child_process';
import { existsSync, mkdtempSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { installDependencies, root } from '../scripts/project.mjs';

const ALL = ['speed', 'scale', 'fit', 'go', 'argocd'];
const names = process.argv.length > 2 ? process.argv.slice(2) : ALL;
const entryOf = (name) => join(root, 'bench', `${name}.ts`);
const unknown = names.find((name) => !existsSync(entryOf(name)));
if (unknown) {
  console.error(`There is no benchmark "${unknown}". There are: ${ALL.join(', ')}.`);
  process.exit(2);
}

installDependencies();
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
