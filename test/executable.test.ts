import { execFileSync, spawnSync } from 'node:child_process';
import { mkdirSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { crdText } from './deployers/makefile/support';
import { folderWith, kubefit } from './support/cli';
import { LspClient } from './support/lsp-client';
import { projectPath } from './support/tools';

it('the executable is the command and the server, with no node on the PATH', async () => {
  const PATH = join(folderWith(), 'bin');
  const executable = join(PATH, '..', 'built');
  execFileSync(process.execPath, [projectPath('scripts/executable.mjs'), executable], { stdio: 'pipe' });
  mkdirSync(PATH);
  symlinkSync(executable, join(PATH, 'kubefit'));
  const cwd = folderWith({ 'a.yaml': crdText(), '.kubefit.yaml': 'version: 1\n' });
  const run = (...args: string[]) => spawnSync('kubefit', args, { cwd, env: { PATH }, encoding: 'utf8' });

  const { status, stdout } = kubefit(['check', '--format', 'json'], { cwd });
  expect(status).toBe(1);
  expect(run('check', '--format', 'json')).toMatchObject({ status, stdout, stderr: '' });
  expect([run('fix', '--fit', '--write').status, run('check').status]).toEqual([0, 0]);

  // The worker, which is this program once more, answers for the workspace.
  for (const program of ['kubefit', join(PATH, 'kubefit')]) {
    const client = await new LspClient(['lsp', '--stdio'], { program, folders: [cwd], env: { PATH } }).start();
    try {
      expect((await client.request('kubefit/workspace')).objects).toMatchObject([{ name: 'ferries.example.com' }]);
    } finally {
      client.stop();
    }
  }
});
