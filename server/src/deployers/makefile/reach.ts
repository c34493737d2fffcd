/** The files that the operands of a kubectl command stand for. */
import { dirname, resolve } from 'node:path';
import picomatch from 'picomatch';
import { isGlob, pathsMatching } from '../../core/make/source';
import { UNKNOWN } from '../../core/make/traced';
import { foldersUpFrom, relativePosix } from '../../host/files';
import { namesIn } from '../../host/listing';
import { kustomizationIn } from '../../sources/kustomize/locate';
import { KustomizeTree } from '../../sources/kustomize/tree';
import type { Reach } from '../../workspace/delivery';
import type { Project } from '../../workspace/project';
import type { Operand } from './kubectl';

export function isUrl(text: string): boolean {
  return /^(?:[a-z]+:\/\/|git@|github\.com\/)/.test(text);
}

/** An unknown start is taken for the command's folder, as in `$(ROOT)/config`. Any other unknown part is a wildcard. */
export function patternOf({ text }: Operand): string {
  return (text.startsWith(`${UNKNOWN}/`) ? text.slice(2) : text).replaceAll(UNKNOWN, '*');
}

/** The files that a build reads. A folder without a kustomization stands for all that is in it. */
function builtFrom(project: Project, folder: string): string[] {
  const file = kustomizationIn(folder);
  return file === undefined ? [folder] : new KustomizeTree(project, file).reads;
}

/** For the operand of a build. */
export function foldersNamedBy(operand: Operand): string[] {
  const pattern = patternOf(operand);
  const named = isGlob(pattern) ? pathsMatching(pattern, operand.folder, { list: namesIn }) : [pattern];
  return named.map((path) => resolve(operand.folder, path));
}

export interface OperandReach extends Pick<Reach, 'paths'> {
  covers(file: string): boolean;
}

export function reachOf(project: Project, operand: Operand): OperandReach {
  const { folder, kind, text } = operand;
  if (isUrl(text)) return { paths: [], covers: () => false };
  const pattern = patternOf(operand);
  if (kind === 'kustomization') {
    const reached = new Set(foldersNamedBy(operand).flatMap((named) => builtFrom(project, named)));
    return { paths: [...reached], covers: (file) => foldersUpFrom(file).some((path) => reached.has(path)) };
  }
  const named = resolve(folder, pattern);
  const glob = isGlob(pattern) && relativePosix(folder, named);
  const matches = glob ? picomatch(glob, { noglobstar: true, noextglob: true }) : undefined;
  const isNamed = (path: string): boolean => path === named || matches?.(relativePosix(folder, path)) === true;
  return {
    paths: [glob ? resolve(folder, picomatch.scan(glob).base) : named],
    covers: (file) => (kind === 'tree' ? foldersUpFrom(file) : [file, dirname(file)]).some(isNamed),
  };
}
