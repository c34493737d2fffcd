import { readFileSync, readdirSync, statSync } from 'node:fs';
import type { GoEnvironment, Listing } from '../../engine/go/environment';
import { MAX_FILE_BYTES } from '../../engine/model/capacity';
import type { Mapping } from '../../engine/model/value';
import { decodeText } from '../../engine/text/decode';
import { YamlFile } from '../../engine/yaml/file';
import { manifestOf } from '../../engine/yaml/objects';
import { PLATFORM, goSettings } from './toolchain';

/** The result, or undefined where the file system refuses. What is then missing from a model is reported there. */
function ifPossible<Result>(ask: () => Result): Result | undefined {
  try {
    return ask();
  } catch {
    return undefined;
  }
}

function readFromDisk(file: string): string | undefined {
  return ifPossible(() => {
    const status = statSync(file, { throwIfNoEntry: false });
    return status?.isFile() && status.size <= MAX_FILE_BYTES ? decodeText(readFileSync(file)).text : undefined;
  });
}

/** As the go command, it takes a link to a file and does not follow one to a folder. */
function list(folder: string): Listing | undefined {
  const entries = ifPossible(() => readdirSync(folder, { withFileTypes: true }));
  const namesOf = (areFolders: boolean): string[] => entries!.filter((entry) => entry.isDirectory() === areFolders).map(({ name }) => name).sort();
  return entries && { files: namesOf(false), folders: namesOf(true) };
}

/** `unsaved` gives the text of a file that is open in the editor. */
export function goEnvironment(unsaved: (file: string) => string | undefined = () => undefined, variables = process.env): GoEnvironment {
  const objects = new Map<string, { stamp: string; object: Mapping | undefined }>();
  const readObject = (file: string): Mapping | undefined => {
    const status = ifPossible(() => statSync(file));
    const stamp = `${status?.mtimeMs} ${status?.size}`;
    if (objects.get(file)?.stamp !== stamp) objects.set(file, { stamp, object: manifestOf(file, YamlFile.read(readFromDisk(file) ?? '')).objects[0]?.value });
    return objects.get(file)!.object;
  };
  return { read: (file) => unsaved(file) ?? readFromDisk(file), readObject, list, setting: goSettings(variables), platform: PLATFORM };
}
