import { spawnSync } from 'node:child_process';
import { existsSync, readFileSync, readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { readMakefile } from '../../server/src/core/make/makefile';
import type { BuildSource } from '../../server/src/core/make/source';
import { folderWith, type Tree } from './cli';
import { program } from './tools';

export const DISK: BuildSource = {
  read: (file) => (existsSync(file) && statSync(file).isFile() ? readFileSync(file, 'utf8') : undefined),
  list(folder) {
    if (!existsSync(folder) || !statSync(folder).isDirectory()) return undefined;
    const entries = readdirSync(folder, { withFileTypes: true });
    const names = (areFolders: boolean) =>
      entries.filter((each) => each.isDirectory() === areFolders).map(({ name }) => name);
    return { files: names(false).sort(), folders: names(true).sort() };
  },
};

/** A folder with this Makefile, and what kubefit reads in it. */
export function makefileWith(text: string, files: Tree = {}) {
  const folder = folderWith({ Makefile: text, ...files });
  return { folder, makefile: readMakefile(join(folder, 'Makefile'), DISK) };
}

/** The real make, with no variable from the environment but PATH. */
export function make(cwd: string, args: string[], PATH = process.env.PATH) {
  return spawnSync(program('make'), args, { cwd, env: { PATH }, encoding: 'utf8' });
}

/** The lines that make would run for a target. */
export function dryRun(cwd: string, ...args: string[]) {
  const { status, stdout, stderr } = make(cwd, ['-n', ...args]);
  if (status !== 0) throw new Error(stderr);
  return stdout.trimEnd().split('\n');
}
