import { existsSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { build } from 'esbuild';

const bundles = [
  { entryPoints: ['client/src/extension.ts'], outfile: 'dist/extension.js', external: ['vscode'] },
  { entryPoints: ['server/src/lsp/main.ts'], outfile: 'dist/server.js' },
  { entryPoints: ['server/src/cli/main.ts'], outfile: 'dist/kubefit.js', banner: { js: '#!/usr/bin/env node' } },
];

// In a CommonJS bundle, a module that is only reached by `await import()` is evaluated on first use.
const common = {
  absWorkingDir: fileURLToPath(new URL('.', import.meta.url)),
  bundle: true,
  platform: 'node',
  format: 'cjs',
  target: 'node20',
  mainFields: ['module', 'main'],
  // Less text to scan at start-up. Names stay, for stack traces and profiles.
  minifyWhitespace: true,
  minifySyntax: true,
  lineLimit: 200,
  sourcemap: process.argv.includes('--sourcemap'),
  logLevel: 'warning',
};

try {
  await Promise.all(bundles.filter((bundle) => existsSync(bundle.entryPoints[0])).map((bundle) => build({ ...common, ...bundle })));
} catch (error) {
  // esbuild has printed its own errors.
  if (!error.errors) throw error;
  process.exitCode = 1;
}
