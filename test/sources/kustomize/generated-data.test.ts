import { dirname } from 'node:path';
import { beforeEach, expect, it, onTestFinished, vi } from 'vitest';
import { describeWith, program } from '../../support/tools';
import { repository } from '../../workspace/fix/support';

const panels = Array.from({ length: 4000 }, (_, id) => ({ id, panel: { type: 'graph' } }));
const FILES = {
  'kustomization.yaml': 'configMapGenerator:\n- name: boards\n  files: [main=board.json, small.json]\n',
  'board.json': `${JSON.stringify(panels, null, 8)}\n`,
  'small.json': '{ "a": 1 }\n',
};
const COMPACT = `${JSON.stringify(panels)}\n`;

describeWith(['kustomize'], 'a generated ConfigMap that is too large', () => {
  beforeEach(() => {
    vi.stubEnv('PATH', `${dirname(program('kustomize'))}:${process.env.PATH}`);
    onTestFinished(() => void vi.unstubAllEnvs());
  });

  it.each([
    [{ fit: [] }, '.', undefined],
    [{ fit: [] }, 'board.json', undefined],
    [{ compactify: ['data.main'] }, 'kustomization.yaml', 'ConfigMap/boards'],
  ])('is fixed in its source file by %j on %s, once', async (fixes, path, object) => {
    const { fix, read, codes, names } = repository(FILES);
    expect(await codes()).toEqual(['annotation-too-long']);
    expect((await fix(fixes, [path], { object })).findings).toEqual([]);
    expect([read('board.json') === COMPACT, read('small.json'), await codes()]).toEqual([
      true,
      FILES['small.json'],
      [],
    ]);
    expect([(await fix(fixes, [path], { object })).files, names()]).toEqual([[], Object.keys(FILES).sort()]);
  });

  it.each([
    ['kustomization.yaml', 'boards'],
    ['board.json', '['],
  ])('has a quick fix in %s', async (file, needle) => {
    const { texts, offer } = await (await repository(FILES).open(file)).apply(needle, /^Fit its JSON files \(saves/);
    expect([Object.keys(texts), texts['board.json'] === COMPACT, offer.isInBulb]).toEqual([['board.json'], true, true]);
  });
});
