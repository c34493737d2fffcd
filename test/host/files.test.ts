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
