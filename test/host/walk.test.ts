import { execFileSync } from 'node:child_process';
import { symlinkSync } from 'node:fs';
import { join, relative } from 'node:path';
import { expect, it } from 'vitest';
import { Task } from '../../server/src/host/task';
import { walkFolder } from '../../server/src/host/walk';
import { folderWith, writeTree } from '../support/cli';

const LONG = `dist/${'long-name-'.repeat(20)}.yaml`;
const TRACKED = ['a.gen.yaml', 'dist/deep/install.yaml', LONG, 'dist/é.yaml'];
const OTHERS = { 'b.gen.yaml': '', 'dist/scrap.yaml': '', 'dist/deep/keep.yaml': '', 'new.yaml': '' };

async function walked(root: string) {
  return (await walkFolder(root, new Task())).files
    .map((file) => relative(root, file))
    .filter((name) => name !== '.git');
}

it.each([
  ['as git starts', [], []],
  ['with an index of version 3', [], ['update-index', '--skip-worktree', 'a.gen.yaml']],
  ['with an index of version 4', [], ['update-index', '--index-version', '4']],
  ['with a split index', [], ['update-index', '--split-index']],
  ['with SHA-256', ['--object-format=sha256'], []],
])(
  'takes the files that git lists, ignored or not, in a repository %s and in its work tree',
  async (_, init, change) => {
    const top = folderWith({
      '.gitignore': 'dist/\n*.gen.yaml\n!keep.yaml\n',
      ...Object.fromEntries(TRACKED.map((name) => [name, ''])),
    });
    const second = join(folderWith(), 'second');
    const git = (cwd: string, ...args: string[]) =>
      execFileSync('git', ['-c', 'user.name=a', '-c', 'user.email=a@example.com', ...args], { cwd, encoding: 'utf8' });
    git(top, 'init', '-q', ...init);
    git(top, 'add', '-f', '.');
    git(top, 'commit', '-qm', 'start');
    git(top, 'worktree', 'add', '-q', second);
    if (change.length > 0) git(top, ...change);
    for (const root of [top, second]) {
      writeTree(root, OTHERS);
      const listed = git(root, 'ls-files', '-z', '--cached', '--others', '--exclude-standard').split('\0').slice(0, -1);
      expect(listed).toEqual(expect.arrayContaining(TRACKED));
      expect((await walked(root)).sort()).toEqual(listed.sort());
    }
  },
);

it('goes by the patterns alone where the index is cut short', async () => {
  const top = folderWith({ '.git/index': 'DIRC\0\0\0\x02\0\0\0\x09', '.gitignore': '*.gen.yaml\n', 'a.gen.yaml': '' });
  expect(await walked(top)).toEqual(['.gitignore']);
});

it('enters each folder once, by its own name, also where the walk starts at a link', async () => {
  const top = folderWith({ 'real/a/deep/one.yaml': '', 'outside/inner/two.yaml': '' });
  const links = { start: 'real', 'real/again': 'real/a/deep', 'real/out': 'outside', 'real/twice': 'outside/inner' };
  for (const [link, target] of Object.entries(links)) symlinkSync(join(top, target), join(top, link));
  expect(await walked(join(top, 'start'))).toEqual(['a/deep/one.yaml', 'out/inner/two.yaml']);
});
