import { execFileSync } from 'node:child_process';
import { symlinkSync } from 'node:fs';
import { join, relative } from 'node:path';
import { expect, it } from 'vitest';
import { isKeptOutOfGit } from '../../server/src/host/gitignore';
import { Task } from '../../server/src/host/task';
import { walkFolder } from '../../server/src/host/walk';
import { folderWith, writeTree } from '../support/cli';
import { FUZZ_SEED, Random } from '../support/random';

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

it('agrees with git on nested ignore files that overrule one another', async () => {
  const random = new Random(FUZZ_SEED);
  const NAMES = ['a', 'b', '[c]'];
  const PATTERNS = ['a/', 'b', '/a', 'a/b/', '*/', '*', 'b/*', '**/b/x', 'a/**', 'x', '?c]/'];
  const top = folderWith();
  const below = (folders: string[]) => folders.flatMap((folder) => NAMES.map((name) => `${folder}/${name}`));
  const roots = Array.from({ length: 12 }, (_, index) => `tree${index}`);
  const folders = [...roots, ...below(roots), ...below(below(roots)), ...below(below(below(roots)))];
  const lines = () => random.some(0, 2, () => `${random.pick(['', '!'])}${random.pick(PATTERNS)}\n`).join('');
  for (const folder of folders) writeTree(top, { [`${folder}/x`]: '', [`${folder}/.gitignore`]: lines() });
  execFileSync('git', ['init', '-q'], { cwd: top });
  const listed = execFileSync('git', ['ls-files', '-z', '--others', '--exclude-per-directory=.gitignore'], {
    cwd: top,
  });
  const expected = listed.toString().split('\0').slice(0, -1).sort();
  expect((await walked(top)).sort()).toEqual(expected);

  const kept = folders.map((folder) => `${folder}/x`).filter((name) => !expected.includes(name));
  expect(kept.length).toBeGreaterThan(0);
  expect(kept.filter((name) => !isKeptOutOfGit(join(top, name)))).toEqual([]);
});

it('lets a nearer ignore file take a folder back, and an inner repository go by its own', async () => {
  const top = folderWith({
    '.git/HEAD': '',
    '.gitignore': 'build/\n*.tmp\n.gitignore\n',
    'pier/.gitignore': '!build/\n',
    'pier/build/a.yaml': '',
    'pier/build/a.tmp': '',
    'inner/.git/HEAD': '',
    'inner/a.tmp': '',
  });
  expect(await walked(top)).toEqual(['inner/a.tmp', 'pier/build/a.yaml']);
  const missing = ['pier/build/b.yaml', 'pier/build/b.tmp', 'build/b.yaml'];
  expect(missing.map((name) => isKeptOutOfGit(join(top, name)))).toEqual([false, true, true]);
});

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
