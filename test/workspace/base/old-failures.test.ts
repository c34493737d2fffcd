import { delimiter } from 'node:path';
import { beforeEach, describe, expect, it } from 'vitest';
import { useEnv } from '../../sources/support';
import { check } from '../../support/cli';
import { configMap } from '../../support/manifests';
import { chart, crdText, envWith, errorsOf, noise, under } from '../../support/repository';
import { describeWith } from '../../support/tools';
import { history, sinceHead } from './support';

async function ages(...steps: Parameters<typeof history>) {
  const { findings } = await sinceHead(history(...steps));
  return findings
    .filter(({ severity }) => severity === 'error')
    .map(({ code, isOld }) => `${isOld ? 'old' : 'new'} ${code.name}`);
}

const LIMITS = { '.kubefit.yaml': 'limits: {annotations: 2000, data: 9000}\n' };
const [OLD, NEW] = [['old annotation-too-long'], ['new annotation-too-long']];
const start = { ...LIMITS, 'crd.yaml': crdText(3000) };
const labelled = (...lengths: number[]) =>
  configMap('map', 1, `  labels: {${lengths.map((length, index) => `k${index}: ${'a'.repeat(length)}`)}}\n`);

describe('a failure', () => {
  it.each([
    ['is as it was', {}, OLD],
    ['has shrunk', { 'crd.yaml': crdText(2999) }, OLD],
    ['has only been formatted', { 'crd.yaml': `# Ferries\n\n${crdText(3000)}` }, OLD],
    ['has moved', { 'crd.yaml': null, 'api/ferries.yaml': crdText(3000) }, OLD],
    ['has grown', { 'crd.yaml': crdText(3001) }, NEW],
    ['has moved and grown', { 'crd.yaml': null, 'api/ferries.yaml': crdText(3001) }, NEW],
    ['has been renamed', { 'crd.yaml': crdText(2000, 'boats') }, NEW],
    ['has a new copy', { 'dist/install.yaml': crdText(3000) }, NEW],
  ])('whose object %s', async (_, changes, expected) => {
    expect(await ages(start, changes)).toEqual(expected);
  });

  it('is new where only the settings have made it one', async () => {
    expect(await ages({ 'crd.yaml': crdText(3000) }, LIMITS)).toEqual(NEW);
  });

  it('is new where the base could not be measured', async () => {
    expect(await ages({ ...start, 'crd.yaml': `${crdText(3000)}spec: [\n` }, start)).toEqual(NEW);
  });

  it('is new at another value, though the object is no larger', async () => {
    expect(await ages({ 'map.yaml': labelled(64, 90, 1) }, { 'map.yaml': labelled(64, 1, 64) })).toEqual([
      'old too-long',
      'new too-long',
    ]);
  });

  it('that speaks for copies is old while none has grown, wherever it is said', async () => {
    const copies = { ...start, 'dist/install.yaml': `${crdText(3000)}---\n${configMap('map', 1)}` };
    expect(await ages(copies, { 'crd.yaml': null })).toEqual(OLD);
    const grown = copies['dist/install.yaml'].replace('metadata:\n', 'metadata:\n  labels: {a: b}\n');
    expect(await ages(copies, { 'dist/install.yaml': grown })).toEqual(NEW);
  });

  it('to measure is never old', async () => {
    expect(await ages({ 'map.yaml': `${configMap('map', 1)}more: [\n` }, {})).toEqual(['new unreadable']);
  });
});

describe('--fail-on new', () => {
  it.each([
    ['an old failure', {}, 0, [true]],
    ['a new one beside it', { 'more.yaml': crdText(3000, 'boats') }, 1, [true, undefined]],
    ['input that cannot be measured', { 'map.yaml': `${configMap('map', 1)}more: [\n` }, 2, [undefined, true]],
  ])('gives the exit status for %s', (_, changes, status, old) => {
    const result = check(['--base', 'HEAD', '--fail-on', 'new'], { cwd: history(start, changes) });
    expect([result.status, errorsOf(result).map((error) => error.old)]).toEqual([status, old]);
  });

  it('is not what --base alone does', () => {
    expect(check(['--base', 'HEAD'], { cwd: history(start, {}) }).status).toBe(1);
  });
});

describeWith(['helm4', 'kustomize'], 'a failure of something rendered', () => {
  beforeEach(() => useEnv({ PATH: envWith('helm4', 'kustomize').PATH + delimiter + process.env.PATH }));
  const gone = (files: object) => Object.fromEntries(Object.keys(files).map((name) => [name, null]));

  it('is old for a release that has not grown, also after its chart has moved', async () => {
    const files = (bytes: number) => chart({ LICENSE: noise(bytes) });
    const before = { ...LIMITS, ...under('one', files(9000)) };
    expect(await ages(before, { ...gone(under('one', files(0))), ...under('two', files(9000)) })).toEqual([
      'old release-too-large',
    ]);
    expect(await ages(before, under('one', files(9500)))).toEqual(['new release-too-large']);
  });

  it('is old for each set of values by itself', async () => {
    const values = (bytes: number) => `text: ${noise(bytes).toString('hex')}\n`;
    const before = { ...LIMITS, ...under('one', chart({ '.helmignore': 'ci/\n', 'ci/b-values.yaml': values(9000) })) };
    expect(await ages(before, { 'one/ci/a-values.yaml': values(10) })).toEqual(['old release-too-large']);
    expect(await ages(before, { 'one/ci/b-values.yaml': values(9500) })).toEqual(['new release-too-large']);
  });

  it('is old for a kustomization that has moved, and whose hash has changed', async () => {
    const files = (text: string) => ({
      'kustomization.yaml': 'configMapGenerator: [{name: map, files: [text]}]\n',
      text,
    });
    const before = under('one', files('a'.repeat(3000)));
    expect(await ages({ ...LIMITS, ...before }, { ...gone(before), ...under('two', files('b'.repeat(3000))) })).toEqual(
      OLD,
    );
  });
});
