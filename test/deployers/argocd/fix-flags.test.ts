import { expect, it } from 'vitest';
import { parse } from 'yaml';
import { repository } from '../../workspace/fix/support';
import { application, argocdConfig, documents, times, typicalResources } from './fleets';

const TIGHT = { '.kubefit.yaml': 'limits: { etcd: 100000 }\n' };
const WITH_VALUES = documents(application('web', { chart: 'web', helm: { values: `note: ${'x'.repeat(8000)}\n` } }));

it('--lower-history makes each Application of a file fit', async () => {
  const { fix, codes, read } = repository({
    ...TIGHT,
    'apps.yaml': `${WITH_VALUES}---\n${WITH_VALUES.replace('name: web', 'name: api')}`,
  });
  expect(await codes()).toContain('storage-too-large');
  await fix({ 'lower-history': [] });
  expect([read('apps.yaml').match(/revisionHistoryLimit: 3/g).length, await codes()]).toEqual([
    2,
    expect.not.arrayContaining(['storage-too-large']),
  ]);
});

it('--move-values makes the file, and its folder', async () => {
  const remote = '[remote "origin"]\n\turl = https://git.example.com/harbour.git\n';
  const { fix, read } = repository({ '.git/config': remote, 'apps/app.yaml': WITH_VALUES });
  await fix({ 'move-values': [] });
  expect([parse(read('apps/values/values-web.yaml')).note.length, read('apps/app.yaml').includes('xxx')]).toEqual([
    8000,
    false,
  ]);
});

it('--split warns of pruning before it writes, and declines where one file is too large', async () => {
  const routes = Object.fromEntries(times(150, (index) => [`web/route-${index}.json`, typicalResources(4, index * 4)]));
  const app = documents(application('web'));
  const { fix, codes, read } = repository({ ...TIGHT, ...routes, 'app.yaml': app });
  const { consequences } = await fix({ split: [] }, ['app.yaml'], { mode: 'check' });
  expect([consequences, read('app.yaml')]).toEqual([[expect.stringContaining('prunes')], app]);
  await fix({ split: [] }, ['app.yaml']);
  expect(await codes()).toEqual([]);

  const one = repository({ ...TIGHT, 'web/all.json': typicalResources(600), 'app.yaml': app });
  expect((await one.fix({ split: [] }, ['app.yaml'])).findings).toMatchObject([
    { code: { name: 'fix-declined' }, message: expect.stringContaining('all.json holds too many') },
  ]);
});

it('--enable-ignore-rules turns on the rules of argocd-cm', async () => {
  const rules = { 'resource.customizations.ignoreResourceUpdates.example.com_Ferry': 'jsonPointers: [/status]' };
  const { fix, codes } = repository({
    '.kubefit.yaml': 'argocd: { version: "2.12" }\n',
    'cm.yaml': documents(argocdConfig(rules)),
  });
  expect(await codes()).toEqual(['ineffective-ignore-rule']);
  await fix({ 'enable-ignore-rules': [] });
  expect(await codes()).toEqual([]);
});
