import { delimiter } from 'node:path';
import { expect, it } from 'vitest';
import { useEnv } from '../../sources/support';
import { configMap } from '../../support/manifests';
import { chart, crdText, recorded, under } from '../../support/repository';
import { describeWith } from '../../support/tools';
import { application, git, history, sinceHead } from './support';

const kustomization = (resource: string, more = '') => ({ 'kustomization.yaml': `resources: [${resource}]\n${more}` });
const TREE = {
  ...under('base', { ...kustomization('map.yaml'), 'map.yaml': configMap('shared', 10) }),
  ...under('prod', kustomization('../base', 'namePrefix: prod-\n')),
  ...under('other', { ...kustomization('map.yaml'), 'map.yaml': configMap('other', 10) }),
};
const page = (name: string) =>
  under(
    name,
    chart(
      {
        'values.yaml': 'size: 1\n',
        'templates/map.yaml': configMap(name, 0).replace('""', '{{ repeat (int .Values.size) "x" }}'),
      },
      '',
      name,
    ),
  );
const CHARTS = { ...page('one'), ...page('two'), 'large.yaml': 'size: 5\n' };

/** How often the program ran, and what has grown by how much. */
async function compared(name: 'kustomize' | 'helm4', ...steps: Parameters<typeof history>) {
  const { env, calls } = recorded(name);
  useEnv({ PATH: env.PATH + delimiter + process.env.PATH });
  const { objects } = await sinceHead(history(...steps));
  const changed = objects.filter(({ source, growth }) => source !== 'manifest' && growth.status !== 'unchanged');
  return [
    calls(name === 'helm4' ? 'template' : 'build').length,
    changed.map(({ name, growth }) => `${name} ${growth.jsonBytes}`),
  ];
}

describeWith(['kustomize', 'helm4'], 'the base', () => {
  it.each([
    ['nothing', {}, [3, []]],
    ['a resource', { 'other/map.yaml': configMap('other', 11) }, [4, ['other 1']]],
    ['a base', { 'base/map.yaml': configMap('shared', 12) }, [5, ['shared 2', 'prod-shared 2']]],
    ['the settings', { '.kubefit.yaml': 'warnAt: 0.5\n' }, [6, []]],
  ])('is built again only where needed, after a change to %s', async (_, changes, expected) => {
    expect(await compared('kustomize', TREE, changes)).toEqual(expected);
  });

  it('is rendered again only for the chart, or the values, that have changed', async () => {
    const settings = { '.kubefit.yaml': 'helm: {charts: [{path: two, values: [large.yaml]}]}\n' };
    const [unchanged] = await compared('helm4', { ...CHARTS, ...settings }, {});
    const changed = async (changes) => compared('helm4', { ...CHARTS, ...settings }, changes);
    expect(await changed({ 'one/values.yaml': 'size: 3\n' })).toEqual([unchanged * 1.5, ['one 2']]);
    expect(await changed({ 'large.yaml': 'size: 9\n' })).toEqual([unchanged * 1.5, ['two 4']]);
  });
});

it("the base has the work tree's remotes, so another repository's Application does not speak for it", async () => {
  const { 'app.yaml': app } = application(['ServerSideApply=true']);
  const folder = history({ 'app.yaml': app, 'deploy/crd.yaml': crdText(300_000) }, {});
  git(folder, 'remote', 'add', 'origin', 'https://example.org/harbour.git');
  const { findings } = await sinceHead(folder);
  expect(findings.filter(({ code }) => code.name === 'annotation-too-long')).toMatchObject([{ isOld: true }]);
});

it('a tracked file that git would ignore is in the base too', async () => {
  const folder = history({ 'map.yaml': configMap('map', 1) }, { '.gitignore': 'map.yaml\n' }, {});
  expect((await sinceHead(folder)).objects).toMatchObject([{ growth: { status: 'unchanged' } }]);
});
