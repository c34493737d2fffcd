/** A hang fails by the runner's time limit, and too much memory by the heap limit. */
import { truncateSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { check, folderWith } from '../support/cli';
import { configMap } from '../support/manifests';
import { describeWith } from '../support/tools';

const HEAD = 'apiVersion: v1\nkind: ConfigMap\nmetadata: {name: a}\n';
const lines = (count: number, line: (index: number) => string) =>
  Array.from({ length: count }, (_, index) => line(index)).join('\n') + '\n';
const checked = (cwd: string) => check(['a.yaml'], { cwd, nodeFlags: ['--max-old-space-size=400'] });
const run = (text: string) => checked(folderWith({ 'a.yaml': text }));
const doubling = (levels: number, seed: string) =>
  `${HEAD}a0: &a0 ${seed}\n${lines(levels, (level) => `a${level + 1}: &a${level + 1} [*a${level}, *a${level}]`)}`;

describeWith([], 'the command, on huge input', () => {
  it.each([
    ['50,000 keys', () => `${HEAD}data:\n${lines(50_000, (index) => `  k${index}: v${index}`)}`, 1],
    ['a quoted scalar of 3 MB', () => `${HEAD}data: {a: "${'a\\n '.repeat(750_000)}"}`, 1],
    ['a plain scalar of 3 MB', () => `${HEAD}data:\n  a: b\n${lines(300_000, () => '    folded')}`, 1],
    ['a block scalar of 3 MB', () => `${HEAD}data:\n  a: |\n${lines(300_000, () => '    text ')}`, 1],
    [
      'a line of 3 MB of spaces and digits',
      () => `${HEAD}data: {a: ${'1'.repeat(1_500_000)}${' '.repeat(1_500_000)}x}`,
      1,
    ],
    ['a list of 200,000 on one line', () => `${HEAD}spec: [${'a, '.repeat(200_000)}]`, 1],
    ['20,000 documents', () => lines(20_000, (index) => `${configMap(`c${index}`, 1)}---`), 20_000],
    ['nesting 490 deep', () => `${HEAD}spec: ${'{a: '.repeat(490)}${'x'.repeat(300_000)}${'}'.repeat(490)}`, 1],
    ['seven levels of alias doubling', () => doubling(7, 'x'.repeat(5000)), 1],
  ])('measures %s', (_, text, objects) => {
    const result = run(text());
    expect(result.objects).toHaveLength(objects);
    expect(result.status).not.toBe(2);
  });

  it.each([
    ['an alias bomb', () => doubling(40, 'x'), /excessive aliasing/],
    ['aliases of a large value', () => doubling(8, 'x'.repeat(3_000_000)), /expands to more than/],
    ['deep flow nesting', () => `${HEAD}spec: ${'['.repeat(1_000_000)}`, /levels deep/],
    ['deep block nesting', () => `${HEAD}spec:\n${'- '.repeat(100_000)}`, /levels deep/],
    ['deep JSON', () => `{"apiVersion":"v1","kind":"A","a":${'['.repeat(1_000_000)}`, /levels deep/],
    [
      'nesting through aliases',
      () => `${HEAD}a: &a ${'['.repeat(400)}${']'.repeat(400)}\nb: ${'['.repeat(400)}*a${']'.repeat(400)}`,
      /levels deep/,
    ],
    ['too many values', () => `${HEAD}spec:\n${lines(2_000_000, (index) => `- ${index}`)}`, /more than kubefit reads/],
    [
      'too many values over many documents',
      () => lines(20, (document) => `${HEAD}spec:\n${lines(100_000, (index) => `- v${document}.${index}`)}---`),
      /more than kubefit reads/,
    ],
    ['too many documents', () => lines(200_000, () => `${HEAD}---`), /documents/],
  ])('refuses %s', (_, text, message) => {
    expect(run(text())).toMatchObject({
      status: 2,
      diagnostics: expect.arrayContaining([
        expect.objectContaining({ code: 'unreadable', message: expect.stringMatching(message) }),
      ]),
    });
  });

  it('refuses too large a file without reading it', () => {
    const cwd = folderWith({ 'a.yaml': HEAD });
    truncateSync(join(cwd, 'a.yaml'), 2 ** 30);
    expect(checked(cwd)).toMatchObject({
      status: 2,
      diagnostics: [{ message: expect.stringContaining('reads at most') }],
    });
  });
});
