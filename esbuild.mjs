import { spawnSync } from 'node:child_process';
import { chmodSync, copyFileSync, mkdirSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { build, context } from 'esbuild';
import { COMMON } from './scripts/bundle.mjs';
import { embeddedForEsbuild } from './scripts/embedded.mjs';
import { thirdPartyNotices } from './scripts/notices.mjs';
import { root } from './scripts/project.mjs';

// `kubefit lsp` loads the server's own bundle, which spares every other command from scanning a third more code.
const serverBeside = {
  name: 'server-beside',
  setup: (bundler) => bundler.onResolve({ filter: /\/lsp\/main$/ }, () => ({ path: './server.js', external: true })),
};

const bundles = [
  { entryPoints: ['client/src/extension.ts'], outfile: 'dist/extension.js', external: ['vscode'] },
  { entryPoints: ['server/src/lsp/main.ts'], outfile: 'dist/server.js' },
  {
    entryPoints: ['server/src/cli/main.ts'],
    outfile: 'dist/command.js',
    plugins: [embeddedForEsbuild, serverBeside],
  },
];

const isWatching = process.argv.includes('--watch');
const common = { ...COMMON, sourcemap: isWatching || process.argv.includes('--sourcemap'), metafile: true };

const dist = join(root, 'dist');
mkdirSync(dist, { recursive: true });
// V8 would take the bytecode of an earlier bundle that has the same length.
for (const name of readdirSync(dist)) if (name.endsWith('.cache')) rmSync(join(dist, name));
copyFileSync(join(root, 'scripts/launcher.cjs'), join(dist, 'kubefit.js'));
chmodSync(join(dist, 'kubefit.js'), 0o755);

try {
  const results = await Promise.all(bundles.map((bundle) => build({ ...common, ...bundle })));
  // The treemap's script is a bundle within these, so its package is not among their inputs.
  const inputs = [...results.flatMap(({ metafile }) => Object.keys(metafile.inputs)), 'node_modules/d3-hierarchy'];
  writeFileSync(join(dist, 'THIRD-PARTY-NOTICES.txt'), thirdPartyNotices(inputs));
  if (!common.sourcemap)
    spawnSync(process.execPath, ['scripts/code-cache.cjs', 'check', 'examples/ferries-crd.yaml'], { cwd: root });
} catch (error) {
  // esbuild has printed its own errors.
  if (!error.errors) throw error;
  process.exitCode = 1;
}

if (isWatching) for (const bundle of bundles) await (await context({ ...common, ...bundle, logLevel: 'info' })).watch();
