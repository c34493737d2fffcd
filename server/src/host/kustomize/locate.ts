/** Finds kustomizations, and those that use a file. All is read as it is saved, since that is what kustomize reads. */
import { basename, dirname, join, resolve } from 'node:path';
import { isInline, isRemote, referencesOf, type Reference } from '../../engine/kustomize/references';
import { NULL } from '../../engine/model/build';
import type { Value } from '../../engine/model/value';
import { YamlFile } from '../../engine/yaml/file';
import { FileCache, Files, foldersInRepository } from '../files';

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

/** The kustomization above `file` to which it is a patch, a generator's data or a setting, and not a resource. */
export function kustomizationUsing(file: string): string | undefined {
  const above = foldersInRepository(dirname(file)).flatMap((folder) => kustomizationIn(folder) ?? []);
  const uses = above.flatMap((user) => (kustomizations.get(user)?.references ?? []).filter((reference) => pathOf(reference, user) === file).map(({ role }) => ({ user, role })));
  return uses.some(({ role }) => role === 'resource') ? undefined : uses[0]?.user;
}

export function isKustomizeInput(file: string): boolean {
  return kustomizationUsing(file) !== undefined;
}
