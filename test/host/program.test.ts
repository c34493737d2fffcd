/** The runner, on stand-in programs that start a child of their own and hang. */
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { chmodSync, existsSync, readFileSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it, onTestFinished, vi } from 'vitest';
import { environmentOfChild } from '../../server/src/host/environment';
import { ProgramError, runProgram } from '../../server/src/host/program';
import { Cancelled, Task } from '../../server/src/host/task';
import { folderWith } from '../support/cli';
import { startLanguageServer } from '../support/lsp';
import { chart } from '../support/repository';
import { projectPath } from '../support/tools';

const PATIENCE = { timeout: 60_000, interval: 50 };

function isRunning(pid: number) {
  try {
    process.kill(pid, 0);
    // Where nothing collects an orphan's status, it stays listed as a zombie.
    return !(existsSync(`/proc/${pid}/stat`) && /\) Z /.test(readFileSync(`/proc/${pid}/stat`, 'utf8')));
  } catch {
    return false;
  }
}

function hangingHelm() {
  const record = join(folderWith(), 'pids');
  const bin = folderWith({
    helm: `#!/bin/sh\n[ "$1" = version ] && echo v4.2.0 && exit\n/bin/sleep 100 &\necho "$$ $!" > '${record}'\nwait\n`,
  });
  chmodSync(join(bin, 'helm'), 0o755);
  const pids = () => (existsSync(record) ? (readFileSync(record, 'utf8').match(/\d+/g) ?? []).map(Number) : []);
  const running = () => pids().filter(isRunning);
  return {
    bin,
    running,
    started: () => vi.waitFor(() => expect(running()).toHaveLength(2), PATIENCE),
    ended: () => vi.waitFor(() => expect(running()).toEqual([]), PATIENCE),
  };
}

const OPTIONS = { cwd: '/', timeoutSeconds: 100, permissions: { trusted: true } };

it('ends a program and its children when its task is cancelled', async () => {
  const [helm, task] = [hangingHelm(), new Task()];
  const run = runProgram(join(helm.bin, 'helm'), [], { ...OPTIONS, task });
  // The quick tests skip this one at that call.
  await Promise.race([run, helm.started()]);
  task.cancel();
  await expect(run).rejects.toThrow(Cancelled);
  await helm.ended();
});

it('does not quote an argument that the system refuses', async () => {
  await expect(runProgram('/bin/sh', ['--set=pin=hunter2\0'], OPTIONS)).rejects.toEqual(
    new ProgramError('sh could not be started with these arguments (ERR_INVALID_ARG_VALUE).'),
  );
});

it('starts nothing in an untrusted workspace', async () => {
  const run = runProgram('/bin/sh', ['-c', 'exit 0'], { ...OPTIONS, permissions: { trusted: false } });
  await expect(run).rejects.toEqual(new ProgramError('sh is run only in a trusted workspace.'));
});

it.each(['SIGTERM', 'SIGKILL'] as const)('leaves no program and no copy of a chart behind after %s', async (signal) => {
  const [helm, temporary] = [hangingHelm(), folderWith()];
  const command = spawn(process.execPath, [projectPath('dist/kubefit.js'), 'check'], {
    cwd: folderWith(chart({})),
    env: { PATH: helm.bin, TMPDIR: temporary },
    stdio: 'ignore',
  });
  onTestFinished(() => void command.kill());
  const copies = () => readdirSync(temporary).filter((name) => existsSync(join(temporary, name, 'chart')));
  await helm.started();
  expect(copies()).toHaveLength(1);
  command.kill(signal);
  await once(command, 'exit');
  await helm.ended();
  await vi.waitFor(() => expect(copies()).toEqual([]), PATIENCE);
});

it('leaves no program behind after the language server has shut down', async () => {
  const [helm, folder] = [hangingHelm(), folderWith(chart({}))];
  const { client, open } = await startLanguageServer({ folders: [folder], env: { PATH: helm.bin } });
  await open(join(folder, 'Chart.yaml'));
  await helm.started();
  await client.connection.sendRequest('shutdown');
  await client.notify('exit');
  await helm.ended();
});

it("drops the user's exceptions to a proxy unless fetching is allowed", () => {
  const own = { NO_PROXY: '*', no_proxy: '*', Https_Proxy: 'own', GOPROXY: 'own', KUBECONFIG: 'own', HOME: 'home' };
  const kept = (allowFetch: boolean) =>
    Object.keys(own).filter((name) => environmentOfChild(own, allowFetch)[name] === own[name]);
  expect([kept(false), kept(true)]).toEqual([['HOME'], ['NO_PROXY', 'no_proxy', 'Https_Proxy', 'GOPROXY', 'HOME']]);
});
