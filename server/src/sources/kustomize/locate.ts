/** Finds kustomizations, and those that use a file. All is read as it is saved, since that is what kustomize reads. */
import { basename, dirname, join, resolve } from 'node:path';
import { isInline, isRemote, referencesOf, type Reference } from './references';
import { NULL } from '../../core/model/build';
import type { Value } from '../../core/model/value';
import { YamlFile } from '../../core/yaml/file';
import { FileCache, Files, foldersInRepository } from '../../host/files';

const NAMES = ['kustomization.yaml', 'kustomization.yml', 'Kustomization'];

export interface Kustomization {
  readonly file: string;
  readonly yaml: YamlFile;
  /** Undefined where it cannot be read. */
  readonly value: Value | undefined;
  readonly references: readonly Reference[];
}

export const disk = new Files();

export const kustomizations = new FileCache(disk, (file): Kustomization => {
  const yaml = YamlFile.read(disk.read(file));
  const values = yaml.documents.map(({ tree }) => tree?.root.value);
  const value = values.includes(undefined) ? undefined : (values.find((candidate) => candidate !== NULL) ?? NULL);
  return { file, yaml, value, references: referencesOf(value ?? NULL) };
});

export function isKustomization(file: string): boolean {
  return NAMES.includes(basename(file));
}

/** Its file. */
export function kustomizationIn(folder: string): string | undefined {
  return NAMES.map((name) => join(folder, name)).find((file) => disk.stamp(file));
}

/** Undefined for a URL, and for what is written in place. */
export function pathOf(reference: Reference, kustomization: string): string | undefined {
  return isInline(reference) || isRemote(reference) ? undefined : resolve(dirname(kustomization), reference.target);
}

/** For each file in `folder` that a kustomization above takes as a patch, data or a setting, and none as a resource: that kustomization. */
function usersIn(folder: string): Map<string, string> {
  const above = foldersInRepository(folder).flatMap((candidate) => kustomizationIn(candidate) ?? []);
  const uses = above.flatMap((user) =>
    (kustomizations.get(user)?.references ?? []).map((reference) => ({
      user,
      role: reference.role,
      file: pathOf(reference, user) ?? '',
    })),
  );
  const users = new Map(uses.toReversed().map(({ file, user }) => [file, user]));
  for (const { role, file } of uses) if (role === 'resource') users.delete(file);
  return users;
}

/** Those of `files` that are not whole objects to kustomize, each with the kustomization that uses it. */
export function usersOf(files: readonly string[]): Map<string, string> {
  const byFolder = new Map([...new Set(files.map((file) => dirname(file)))].map((folder) => [folder, usersIn(folder)]));
  return new Map(
    files.flatMap((file) =>
      [byFolder.get(dirname(file))!.get(file)].flatMap((user) => (user === undefined ? [] : [[file, user] as const])),
    ),
  );
}

export function isKustomizeInput(file: string): boolean {
  return usersOf([file]).size > 0;
}
