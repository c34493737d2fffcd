import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { expect, it, onTestFinished, vi } from 'vitest';
import { folderWith } from '../support/cli';
import { chart, crdText, under } from '../support/repository';
import { describeWith } from '../support/tools';
import { application, documents } from './argocd/fleets';
import { flux, helmRelease } from './flux/scenarios';
import { deployed, useRenderers } from './support';

const TEMPLATE =
  'apiVersion: v1\nkind: ConfigMap\nmetadata: { name: a }\ndata: { text: "{{ repeat (int .Values.bytes) "x" }}" }\n';

/** A Helm repository on loopback, with the chart `demo`. */
async function registry() {
  const folder = folderWith(under('demo', chart({ 'templates/a.yaml': TEMPLATE, 'crds/crd.yaml': crdText(300_000) })));
  execFileSync('tar', ['-czf', 'demo-1.0.0.tgz', 'demo'], { cwd: folder });
  const index = {
    apiVersion: 'v1',
    entries: { demo: [{ apiVersion: 'v2', name: 'demo', version: '1.0.0', urls: ['demo-1.0.0.tgz'] }] },
  };
  const requests: string[] = [];
  const server = createServer(({ url }, response) => {
    requests.push(url!);
    response.end(url === '/index.yaml' ? JSON.stringify(index) : readFileSync(join(folder, 'demo-1.0.0.tgz')));
  });
  onTestFinished(() => void server.close());
  await once(server.listen(0, '127.0.0.1'), 'listening');
  useRenderers();
  vi.stubEnv('HELM_CACHE_HOME', folderWith());
  return { url: `http://127.0.0.1:${server.address().port}`, requests };
}

describeWith(['helm4'], 'a chart from a registry', () => {
  it('is measured for a HelmRelease only where it may be fetched', async () => {
    const { url, requests } = await registry();
    const release = helmRelease(
      'web',
      { values: { bytes: 1_100_000 } },
      { chart: 'demo', version: '1.x', sourceRef: { kind: 'HelmRepository', name: 'charts' } },
    );
    const files = {
      'source.yaml': documents(flux('source/v1', 'HelmRepository', 'charts', { url })),
      'release.yaml': documents(release),
    };
    expect((await deployed(files)).findings).toMatchObject([
      { code: 'not-rendered', command: 'kubefit check --allow-fetch' },
    ]);
    expect(requests).toEqual([]);
    const { errors, releases, folder } = await deployed(files, '.', { allowFetch: true });
    expect([errors, releases.map(({ chart }) => chart)]).toEqual([
      ['data-too-large release.yaml'],
      [join(folder, 'release.yaml')],
    ]);
  });

  it('is applied client-side by an Application, crds/ included', async () => {
    const { url, requests } = await registry();
    const files = {
      'app.yaml': documents(
        application('web', { repoURL: url, chart: 'demo', targetRevision: '1.0.0', path: undefined }),
      ),
    };
    expect((await deployed(files)).findings).toMatchObject([{ code: 'not-forecast', reason: 'needs-fetch' }]);
    expect(requests).toEqual([]);
    expect((await deployed(files, '.', { allowFetch: true })).errors).toContain('annotation-too-long app.yaml');
    expect(requests.filter((path) => path.endsWith('.tgz'))).toHaveLength(1);
  });
});
