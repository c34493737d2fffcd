/** Ways to make kustomize download something, against a server of our own. */
import { once } from 'node:events';
import { readdirSync, symlinkSync } from 'node:fs';
import { createServer } from 'node:http';
import { expect, it, onTestFinished } from 'vitest';
import { configMap } from '../../support/manifests';
import { chart, envWith, under } from '../../support/repository';
import { describeWith } from '../../support/tools';
import { projectWith, useEnv } from '../support';

async function server() {
  const requests: string[] = [];
  const listening = createServer(({ url }, response) => response.end(requests.push(url!) && configMap('a', 1)));
  onTestFinished(() => void listening.close());
  await once(listening.listen(0, '127.0.0.1'), 'listening');
  return { requests, url: `http://127.0.0.1:${listening.address().port}/a.yaml` };
}

const transformer = (path: string) =>
  `{apiVersion: builtin, kind: PatchTransformer, metadata: {name: t}, path: "${path}"}`;
const WITH_TRANSFORMER = {
  'app/kustomization.yaml': 'resources: [a.yaml]\ntransformers: [t]\n',
  'app/a.yaml': configMap('a', 1),
};

describeWith(['kustomize', 'helm4'], 'kustomize without --allow-fetch', () => {
  it.each([
    ['a URL that looks like YAML', (url) => ({ 'app/kustomization.yaml': `resources: ["${url}#a: b"]\n` })],
    ['a key with a long s', (url) => ({ 'app/kustomization.yaml': `reſources: ["${url}"]\n` })],
    [
      'a base behind a link',
      (url) => ({
        'app/kustomization.yaml': 'resources: [linked]\n',
        'far/base/kustomization.yaml': 'resources: [../remote]\n',
        'far/remote/kustomization.yaml': `resources: ["${url}"]\n`,
      }),
    ],
    [
      'a transformer in a List',
      (url) => ({ ...WITH_TRANSFORMER, 'app/t': `apiVersion: v1\nkind: List\nitems: [${transformer(url)}]\n` }),
    ],
    [
      'a transformer whose path is patched',
      (url) => ({
        ...WITH_TRANSFORMER,
        'app/t/t.yaml': transformer('a.yaml'),
        'app/t/kustomization.yaml': `resources: [t.yaml]\npatches: [{patch: '${transformer(url)}'}]\n`,
      }),
    ],
  ])('sends nothing for %s, which it fetches where that is allowed', async (_, filesFor) => {
    useEnv({ ...envWith('kustomize'), NO_PROXY: '*' });
    const { requests, url } = await server();
    const build = (allowFetch: boolean) => {
      const { render, at } = projectWith(filesFor(url), { allowFetch });
      symlinkSync(at('far/base'), at('app/linked'));
      return render('kustomize', 'app/kustomization.yaml');
    };
    expect([(await build(false)).findings, requests]).toMatchObject([[{ reason: 'needs-fetch' }], []]);
    expect([(await build(true)).objects.length, requests]).toEqual([1, [expect.stringContaining('/a.yaml')]]);
  });

  it('renders a local chart as Helm would, without its remote schema, and writes nothing beside it', async () => {
    useEnv(envWith('kustomize', 'helm4'));
    const { requests, url } = await server();
    const { render, at } = projectWith({
      'kustomization.yaml': `namePrefix: a-\nhelmCharts:\n- {name: demo, repo: "${url}", valuesInline: {name: page}}\n`,
      ...under(
        'charts/demo',
        chart({
          'values.yaml': 'name: other\n',
          'values.schema.json': JSON.stringify({ $ref: url }),
          'templates/a.yaml': configMap('{{ .Values.name }}', 1),
        }),
      ),
    });
    const before = readdirSync(at('.'), { recursive: true });
    const { plain, objects, findings } = await render('kustomize', 'kustomization.yaml');
    expect([findings, plain, requests]).toMatchObject([[], [{ metadata: { name: 'a-page' } }], []]);
    expect(objects[0].origin.headline).toMatchObject({ file: at('kustomization.yaml'), range: { start: { line: 2 } } });
    expect(readdirSync(at('.'), { recursive: true })).toEqual(before);
  });

  it('pulls no chart, and passes Helm no flag in place of a name', async () => {
    useEnv(envWith('kustomize', 'helm4'));
    const { requests, url } = await server();
    const { render } = projectWith({
      'remote/kustomization.yaml': `helmCharts: [{name: demo, repo: "${url}"}]\n`,
      'flag/kustomization.yaml': 'helmCharts: [{name: demo, releaseName: --dependency-update}]\n',
      ...under(
        'flag/charts/demo',
        chart({ 'values.yaml': '' }, `dependencies: [{name: a, version: 1.0.0, repository: "${url}"}]\n`),
      ),
    });
    expect((await render('kustomize', 'remote/kustomization.yaml')).findings).toMatchObject([
      { reason: 'needs-fetch' },
    ]);
    expect((await render('kustomize', 'flag/kustomization.yaml')).findings[0].message).toContain('for a flag');
    expect(requests).toEqual([]);
  });
});
