// npm run executable [-- FILE]: builds the command and the server as one file that needs no Node, by default dist/kubefit.
// It is a copy of the Node that runs this script, with the code inside, and so is for this system and processor.
import { chmodSync, copyFileSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import { installDependencies, root, run } from './project.mjs';

const FUSE = 'NODE_SEA_FUSE_fce680ab2cc467b6e072b8b5df1996b2';
const isMac = process.platform === 'darwin';

function runOrThrow(program, args) {
  if (run(program, args) !== 0) throw new Error(`${program} failed.`);
}

async function buildExecutable(executable, scratch) {
  const [{ build }, { inject }, { COMMON }] = await Promise.all([
    import('esbuild'),
    import('postject'),
    import('./bundle.mjs'),
  ]);
  const [main, blob, settings, draft] = ['kubefit.js', 'blob', 'sea.json', 'draft'].map((name) => join(scratch, name));
  await build({ ...COMMON, entryPoints: ['server/src/cli/main.ts'], outfile: main });
  writeFileSync(
    settings,
    JSON.stringify({ main, output: blob, useCodeCache: true, disableExperimentalSEAWarning: true }),
  );
  runOrThrow(process.execPath, ['--experimental-sea-config', settings]);
  copyFileSync(process.execPath, draft);
  chmodSync(draft, 0o755);
  if (isMac) runOrThrow('codesign', ['--remove-signature', draft]);
  await inject(draft, 'NODE_SEA_BLOB', readFileSync(blob), { sentinelFuse: FUSE, machoSegmentName: 'NODE_SEA' });
  if (isMac) runOrThrow('codesign', ['--sign', '-', draft]);
  mkdirSync(dirname(executable), { recursive: true });
  rmSync(executable, { force: true });
  copyFileSync(draft, executable);
}

if (
  Object.entries(process.config.variables).some(([name, value]) => name.startsWith('node_shared') && value === true)
) {
  console.error('This Node needs libraries of this machine, and so would the executable. Use a build from nodejs.org.');
  process.exit(1);
}
installDependencies();
const executable = resolve(
  process.argv[2] ?? join(root, 'dist', process.platform === 'win32' ? 'kubefit.exe' : 'kubefit'),
);
const scratch = mkdtempSync(join(tmpdir(), 'kubefit-'));
try {
  await buildExecutable(executable, scratch);
  console.log(executable);
} finally {
  rmSync(scratch, { recursive: true, force: true });
}
