import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { expect, it } from 'vitest';
import { projectPath } from '../support/tools';

it('starts the command from the bytecode that the build kept', () => {
  const code = `process.argv = ['node', 'kubefit', '--version'];
    console.log('rejected:', require(${JSON.stringify(projectPath('dist/kubefit.js'))}).script.cachedDataRejected);`;
  expect(execFileSync(process.execPath, ['-e', code], { encoding: 'utf8' })).toContain('rejected: false');
});

it.each(['command.js', 'server.js'])('keeps %s within Latin-1, since V8 would hold it at twice the size', (name) => {
  expect(readFileSync(projectPath(`dist/${name}`), 'utf8').match(/.{0,30}[\u0100-\uffff]/g)).toBeNull();
});
