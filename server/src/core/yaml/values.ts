import type { Value } from '../model/value';
import { YamlFile } from './file';

export class YamlError extends Error {
  constructor(
    /** From 1. */
    readonly line: number,
    readonly reason: string,
  ) {
    super(`line ${line}: ${reason}`);
  }
}

/** The values of all documents that are not empty, for settings and other YAML that needs no positions. Throws a `YamlError`. */
export function readValues(text: string): Value[] {
  const file = YamlFile.read(text);
  return file.documents.flatMap(({ start, tree, refusal }) => {
    if (refusal) throw new YamlError(file.text.positionAt(start + refusal.offset).line + 1, refusal.message);
    return tree && tree.root.value.kind !== 'null' ? [tree.root.value] : [];
  });
}
