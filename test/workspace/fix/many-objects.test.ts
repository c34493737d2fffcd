import { describe, expect, it, vi } from 'vitest';
import { parse } from 'yaml';
import { Files } from '../../../server/src/host/files';
import { HOSTS, listOf, text, withRules } from '../../cel/support';
import { REPO, application, documents, times } from '../../deployers/argocd/fleets';
import { configMap, crdOf } from '../../support/manifests';
import { repository } from './support';

const sized = (name: string, bytes = 250_000) => parse(configMap(name, bytes));
const GENERATED = '# Generated.\n';

describe('a file is read no more often for six objects than for two', () => {
  const deployed = {
    '.git/config': `[remote "origin"]\n\turl = ${REPO}\n`,
    'app.yaml': documents(application('all')),
  };

  it.each([
    ['silence', ['near-limit'], (name: string) => sized(name), {}],
    ['silence', ['near-limit'], (name: string) => sized(name), {}, GENERATED],
    ['bound-rules', [], (name: string) => crdOf(name, { hosts: withRules(listOf(text()), HOSTS) }), {}],
    ['sync-option', [], (name: string) => sized(name, 270_000), deployed],
    ['sync-server-side', [], (name: string) => sized(name, 270_000), deployed],
    [
      'lower-history',
      [],
      (name: string) => application(name, { chart: 'web', helm: { values: `note: ${'x'.repeat(8000)}\n` } }),
      { '.kubefit.yaml': 'limits: { etcd: 100000 }\n' },
    ],
  ])('by --%s', async (flag, values, make, others, header = '') => {
    async function readsFor(count: number) {
      const objects = documents(...times(count, (index) => make(`ferries${index}`)));
      const { fix, codes } = repository({ ...others, 'all/objects.yaml': header + objects });
      const before = await codes();
      const read = vi.spyOn(Files.prototype, 'read');
      await fix({ [flag]: values });
      const reads = read.mock.calls.filter(([path]) => path.endsWith('objects.yaml')).length;
      read.mockRestore();
      expect(before.length - (await codes()).length).toBeGreaterThanOrEqual(count);
      return reads;
    }
    expect(await readsFor(6)).toBe(await readsFor(2));
  });
});

it('--silence names each object once, in its own settings, and only where a comment will not do', async () => {
  const { fix, read, codes } = repository({
    'a.yaml': GENERATED + documents(sized('a'), sized('small', 10), sized('b')),
    'copy.json': JSON.stringify(sized('a')),
    'written.yaml': documents(sized('written')),
    'pier/.kubefit.yaml': 'version: 1\n',
    'pier/c.yaml': GENERATED + documents(sized('c'), sized('d')),
  });
  await fix({ silence: ['near-limit'] });
  const entries = (...names: string[]) =>
    names.map((name) => ({ match: `ConfigMap/${name}`, silence: ['near-limit'] }));
  expect(parse(read('.kubefit.yaml')).objects).toEqual(entries('a', 'b'));
  expect(parse(read('pier/.kubefit.yaml')).objects).toEqual(entries('c', 'd'));
  expect(read('written.yaml')).toContain('name: written # kubefit:ignore near-limit');
  expect(await codes()).toEqual([]);
});
