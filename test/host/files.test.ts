import { utimesSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { Files } from '../../server/src/host/files';
import { folderWith, writeTree } from '../support/cli';

it('keeps the last file only while asked to, and never an outdated one', async () => {
  const folder = folderWith({ 'a.yaml': 'a: 1\n', 'b.yaml': 'b: 1\n' });
  const [files, a, b] = [new Files(), join(folder, 'a.yaml'), join(folder, 'b.yaml')];
  await files.keepingLast(async () => {
    expect(files.yaml(a)).toBe(files.yaml(a));
    writeTree(folder, { 'a.yaml': 'a: 22\n' });
    expect([a, b].map((file) => files.buffer(file).toString())).toEqual(['a: 22\n', 'b: 1\n']);
    files.setOpen(b, 'b: typed\n');
    expect(files.buffer(b).toString()).toBe('b: typed\n');
  });
  expect(files.yaml(a)).not.toBe(files.yaml(a));
});

it('reads a named manifest from the disk once while asked to, and again when it has changed', async () => {
  const texts = { 'named.yaml': 'apiVersion: v1\n', 'other.yaml': 'apiVersion: v1\n', 'data.json': '{"a": "12345"}\n' };
  const folder = folderWith(texts);
  const [files, paths] = [new Files(), Object.keys(texts).map((name) => join(folder, name))];
  const [named, , data] = paths;
  // With the same time and size, only what goes to the disk sees the change.
  const writeUnnoticed = (path: string, text: string) => {
    writeFileSync(path, text);
    utimesSync(path, 1, 1);
  };
  const seesChange = (path: string) => {
    const before = files.read(path);
    writeUnnoticed(
      path,
      before.replace(/\d/, (digit) => String(Number(digit) + 1)),
    );
    return files.read(path) !== before;
  };
  for (const path of paths) utimesSync(path, 1, 1);
  await files.keepingManifests([named, data], async () => {
    expect(paths.map(seesChange)).toEqual([false, true, true]);
    writeFileSync(named, 'apiVersion: v7\n');
    expect(files.read(named)).toBe('apiVersion: v7\n');
    files.setOpen(named, 'typed');
    expect(files.read(named)).toBe('typed');
    files.close(named);
  });
  utimesSync(named, 1, 1);
  expect(seesChange(named)).toBe(true);
});
