/** For readers to which a file or folder that cannot be read is one that is not there. */
import type { Listing } from '../core/model/listing';
import { listFolder } from './disk';
import type { Files } from './files';

/** Sorted names. A link counts as a file. */
export function namesIn(folder: string): Listing | undefined {
  try {
    const entries = listFolder(folder);
    const namesOf = (areFolders: boolean): string[] =>
      entries.filter(({ isFolder, isLink }) => (isFolder && !isLink) === areFolders).map(({ name }) => name);
    return { files: namesOf(false), folders: namesOf(true) };
  } catch {
    return undefined;
  }
}

export function readIfPossible(files: Files, file: string): string | undefined {
  try {
    return files.readIfPresent(file);
  } catch {
    return undefined;
  }
}
