import { execFileSync } from 'node:child_process';
import { root } from '../../scripts/project.mjs';

/** Before any test: many of them run what is in dist/. */
export function setup() {
  execFileSync(process.execPath, ['esbuild.mjs'], { cwd: root, stdio: 'inherit' });
}
