/** Fixes on the text of a file. */
import { get, getEntries, getMapping, setIn } from '../model/access';
import { mapping } from '../model/build';
import type { Mapping, Value } from '../model/value';
import { applyEdits, type TextEdit } from '../text/edit';
import { YamlFile, type YamlDocument } from '../yaml/file';
import type { ManifestObject } from '../yaml/objects';
import { rewrite } from '../yaml/write/rewrite';

/** The items of a typed List get their kind from it, and it is not to be written into them. */
function asWritten(written: Value | undefined, { value: read }: ManifestObject, fixed: Mapping): Mapping {
  return written === read ? fixed : mapping([...getEntries(fixed), ...['apiVersion', 'kind'].map((key) => [key, get(written, key)] as const)]);
}

/** The edits, in order, that give these objects of `file` their new values. Throws a `RewriteError`. */
export function rewriteObjects(file: YamlFile, changes: Iterable<readonly [ManifestObject, Mapping]>): TextEdit[] {
  const roots = new Map<YamlDocument, Mapping>();
  for (const [object, fixed] of changes) {
    if (fixed === object.value) continue;
    const { document, pathInDocument } = object;
    const root = roots.get(document) ?? getMapping(document.tree?.root.value)!;
    roots.set(document, setIn(root, pathInDocument, asWritten(get(root, ...pathInDocument), object, fixed)));
  }
  return [...roots].sort(([a], [b]) => a.start - b.start).flatMap(([document, root]) => rewrite(file, document, root));
}

/** For a second round of edits. The documents keep their indexes. */
export function afterEdits(file: YamlFile, edits: readonly TextEdit[]): YamlFile {
  return edits.length === 0 ? file : YamlFile.read(applyEdits(file.text.toString(), edits));
}

/** In UTF-8. */
export function bytesSavedBy(file: YamlFile, edits: readonly TextEdit[]): number {
  return edits.reduce((sum, { start, end, text }) => sum + Buffer.byteLength(file.text.slice(start, end)) - Buffer.byteLength(text), 0);
}
