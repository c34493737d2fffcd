/** Under `npm run test:quick`, a test that starts a program is skipped at that moment. So no list has to be kept. */
import childProcess from 'node:child_process';
import { syncBuiltinESMExports } from 'node:module';
import { beforeEach } from 'vitest';

let skip: (() => never) | undefined;

beforeEach((context) => {
  skip = context.skip;
  return () => (skip = undefined);
});

for (const name of ['spawn', 'spawnSync', 'exec', 'execSync', 'execFile', 'execFileSync', 'fork']) {
  childProcess[name] = () => {
    skip?.();
    throw new Error('A program was started outside a test. Start it in one, or inside describeWith.');
  };
}
syncBuiltinESMExports();
