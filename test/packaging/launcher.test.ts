import { execFileSync } from 'node:child_process';
import { expect, it } from 'vitest';
import { projectPath } from '../support/tools';

it('starts the command from the bytecode that the build kept', () => {
  const code = `process.argv = ['node', 'kubefit', '--version'];
    console.log('rejected:', require(${JSON.stringify(projectPath('dist/kubefit.js'))}).script.cachedDataRejected);`;
  expect(execFileSync(process.execPath, ['-e', code], { encoding: 'utf8' })).toContain('rejected: false');
});
