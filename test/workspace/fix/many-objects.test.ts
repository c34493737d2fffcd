import { join } from 'node:path';
import { describe, expect, it, vi } from 'vitest';
import { parse } from 'yaml';
import { Files } from '../../../server/src/host/files';
import { HOSTS, listOf, text, withRules } from '../../cel/support';
import { REPO, application, argocdConfig, crdWithTimestamp, documents, times } from '../../deployers/argocd/fleets';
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

describe('a file is read no more often beside five others that need the fix than beside one', () => {
  const each = (names: string[], line: (name: string) => string) => names.map(line).join('');
  const oneCommand = () => ({ Makefile: 'deploy:\n\tkubectl apply -R -f .\n' });
  const ownCommands = (names: string[]) => ({
    Makefile: `deploy:\n${each(names, (name) => `\tkubectl apply -f ${name}\n`)}`,
  });
  const ownEntries = (names: string[]) => ({
    '.kubefit.yaml': `paths:\n${each(names, (name) => `- { match: ${name}, apply: client-side }\n`)}`,
  });
  const ownApplications = (names: string[]) => ({
    '.git/config': `[remote "origin"]\n\turl = ${REPO}\n`,
    'apps.yaml': documents(...names.map((name) => application(name, { path: name }))),
  });

  it.each([
    ['new entries of the settings', { 'set-apply-mode': ['create'] }, oneCommand],
    ['entries of the settings', { 'set-apply-mode': ['server-side'] }, ownEntries],
    ['commands of a Makefile', { 'set-apply-mode': ['server-side'] }, ownCommands],
    ['Applications of one file', { 'sync-server-side': [] }, ownApplications],
  ])('where it changes %s', async (_, fixes, others) => {
    async function readsFor(count: number) {
      const names = times(count, (index) => `pier${index}`);
      const objects = names.map((name) => [`${name}/objects.yaml`, configMap(name, 270_000)]);
      const { fix, codes } = repository({ ...others(names), ...Object.fromEntries(objects) });
      expect(new Set(await codes())).toEqual(new Set(['annotation-too-long']));
      const read = vi.spyOn(Files.prototype, 'read');
      const { files } = await fix(fixes, names);
      const reads = read.mock.calls.filter(([path]) => path.endsWith(join('pier0', 'objects.yaml'))).length;
      read.mockRestore();
      expect(files.flatMap((file) => file.fixes)).toHaveLength(count);
      expect(await codes()).toEqual([]);
      return reads;
    }
    expect(await readsFor(6)).toBe(await readsFor(2));
  });
});

it.each([{}, { 'cm.yaml': documents(argocdConfig({})) }])(
  '--ignore-timestamps reads a file no more often for six CRDs than for two: %#',
  async (others) => {
    async function readsFor(count: number) {
      const crds = times(count, (index) => [`${index}.yaml`, documents(crdWithTimestamp(`pier${index}s`))]);
      const { fix } = repository({ ...others, ...Object.fromEntries(crds) });
      const read = vi.spyOn(Files.prototype, 'read');
      const { files } = await fix({ 'ignore-timestamps': [] });
      const reads = read.mock.calls.filter(([path]) => /(0|cm)\.yaml$/.test(path)).length;
      read.mockRestore();
      expect(files.flatMap((file) => file.fixes)).toHaveLength(count);
      return reads;
    }
    expect(await readsFor(6)).toBe(await readsFor(2));
  },
);

it('--set-apply-mode gives a file one entry, and tells of it once', async () => {
  const { fix, read } = repository({
    Makefile: 'deploy:\n\tkubectl apply -f a.yaml\n',
    'a.yaml': documents(sized('a', 270_000), sized('b', 270_000)),
  });
  const { files } = await fix({ 'set-apply-mode': ['create'] });
  expect(parse(read('.kubefit.yaml')).paths).toEqual([{ match: 'a.yaml', apply: 'create' }]);
  expect(files.flatMap((file) => file.fixes)).toHaveLength(1);
});

it.each(['', GENERATED])('--silence, given twice, silences both codes of one object: %j', async (header) => {
  const { fix, codes } = repository({
    '.kubefit.yaml': 'objects:\n- { match: ConfigMap/*, budget: 100 }\n',
    'a.yaml': header + documents(sized('a')),
  });
  expect(await codes()).toEqual(['over-budget', 'near-limit']);
  await fix({ silence: ['over-budget', 'near-limit'] });
  expect(await codes()).toEqual([]);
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
