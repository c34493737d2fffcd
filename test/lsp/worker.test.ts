import { execFileSync } from 'node:child_process';
import { chmodSync, existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { describe, expect, it, vi } from 'vitest';
import { CancellationTokenSource } from 'vscode-languageserver/node';
import { folderWith, writeTree } from '../support/cli';
import { startLanguageServer } from '../support/lsp';
import { configMap } from '../support/manifests';

const PATIENCE = { timeout: 60_000, interval: 50 };

function processes() {
  const rows = execFileSync('ps', ['-A', '-o', 'pid=,ppid=,stat='], { encoding: 'utf8' }).trim().split('\n');
  return rows
    .map((row) => row.trim().split(/\s+/))
    .filter(([, , state]) => !state.startsWith('Z'))
    .map(([id, parent]) => ({ id: Number(id), parent: Number(parent) }));
}

async function started(files = {}, env = {}) {
  const folder = folderWith({ 'a.yaml': configMap('first', 10), ...files });
  const { client, open } = await startLanguageServer({ folders: [folder], env });
  const workers = () => processes().flatMap(({ id, parent }) => (parent === client.server.pid ? [id] : []));
  return { folder, client, open, workers, document: await open(join(folder, 'a.yaml')) };
}

/** With a kustomize that does not end while its parent lives, so that work stays under way. */
async function stuck() {
  const bin = folderWith();
  const script = `#!/bin/sh\ntouch ${bin}/started\nwhile kill -0 $PPID 2>/dev/null; do sleep 0.1; done\n`;
  writeTree(bin, { kustomize: script });
  chmodSync(join(bin, 'kustomize'), 0o755);
  const server = await started(
    { 'app/kustomization.yaml': 'resources: [b.yaml]\n', 'app/b.yaml': configMap('b', 1) },
    { PATH: bin + delimiter + process.env.PATH },
  );
  return { ...server, underWay: () => vi.waitUntil(() => existsSync(join(bin, 'started')), PATIENCE) };
}

describe.skipIf(process.platform === 'win32')('the worker', () => {
  it('starts with the first scan, sees unsaved text, and ends with the server', async () => {
    const { client, document, workers } = await started();
    const names = async () => (await client.request('kubefit/workspace')).objects.map(({ name }) => name);
    await document.replace('first', 'second');
    await document.sizes();
    expect(workers()).toEqual([]);
    expect(await names()).toEqual(['second']);
    await document.replace('second', 'third');
    expect(await names()).toEqual(['third']);
    await document.close();
    expect(await names()).toEqual(['first']);
    const [worker, ...others] = workers();
    expect(others).toEqual([]);
    client.server.kill('SIGKILL');
    await vi.waitUntil(() => !processes().some(({ id }) => id === worker), PATIENCE);
  });

  it('sends a scan in pieces to a client that takes them', async () => {
    const names = Array.from({ length: 130 }, (_, index) => `map${index}`);
    const { client } = await started({ 'b.yaml': names.map((name) => configMap(name, 1)).join('---\n') });
    const pieces = [];
    client.connection.onUnhandledProgress(({ value }) => pieces.push(value.objects.map(({ name }) => name)));
    expect((await client.request('kubefit/workspace', { partialResultToken: 1 })).objects).toEqual([]);
    expect(pieces.flat()).toEqual(['first', ...names]);
    expect(pieces.length).toBeGreaterThan(1);
  });

  it('lets a scan be cancelled while a program hangs', async () => {
    const { client, underWay } = await stuck();
    const cancellation = new CancellationTokenSource();
    const scan = client.connection.sendRequest('kubefit/workspace', {}, cancellation.token);
    await underWay();
    cancellation.cancel();
    await expect(scan).rejects.toThrow('The scan was cancelled.');
  });

  it('takes only its own work with it when it dies, and is started again', async () => {
    const { folder, client, open, document, workers, underWay } = await stuck();
    const kustomization = await open(join(folder, 'app/kustomization.yaml'));
    const scan = client.request('kubefit/workspace');
    await underWay();
    await document.replace('first', 'second');
    expect((await document.sizes()).objects[0].name).toBe('second');

    process.kill(workers()[0], 'SIGKILL');
    await expect(scan).rejects.toThrow("kubefit's worker has died: it was ended by SIGKILL.");
    expect(await kustomization.sizes()).toMatchObject({ objects: [], unmeasured: expect.stringMatching(/has died/) });
    await document.replace('second', 'third');
    expect((await document.sizes()).objects[0].name).toBe('third');

    writeTree(folder, { '.kubefit.yaml': 'ignore: ["app/**"]\n' });
    expect((await client.request('kubefit/workspace')).objects).toMatchObject([{ name: 'third' }]);
  });
});
