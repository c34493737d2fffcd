/** From a changed value back to text: only the lines that differ are touched. */
import { NULL } from '../../model/build';
import { MAX_FILE_BYTES } from '../../model/capacity';
import type { Value } from '../../model/value';
import type { TextEdit } from '../../text/edit';
import { formatSize } from '../../text/format';
import { YamlFile, type YamlDocument } from '../file';
import { withCopiesShared } from './copies';
import { RewriteError, editDocument } from './edit-document';
import { layoutOf, lineBreakOf, type Layout } from './layout';
import { patchTree } from './patch';
import { printYaml } from './print';

/** Of JSON. With its indentation, the file must stay one that kubefit reads. */
const MAX_INLINED_BYTES = MAX_FILE_BYTES / 4;

export { RewriteError };

/**
 * The edits, in order and with offsets in the file, after which `document` reads as `root`. Where a value and
 * its aliases are to differ, only what differs is written out. Throws a `RewriteError`.
 */
export function rewrite(file: YamlFile, document: YamlDocument, root: Value, layout: Partial<Layout> = {}): TextEdit[] {
  return editDocument(file, document, root, (text, tree) =>
    tree.root.value === root
      ? []
      : withCopiesShared(text, patchTree(text, tree, root, { ...layoutOf(text, tree), ...layout })),
  );
}

/** `rewrite` for a settings file: it changes the first document that is not empty, or adds one after any comments. */
export function rewriteText(text: string, root: Value, layout: Partial<Layout> = {}): TextEdit[] {
  const file = YamlFile.read(text);
  const document = file.documents.find(({ tree, refusal }) => refusal ?? tree?.root.length);
  if (document) return rewrite(file, document, root, layout);
  const lineBreak = lineBreakOf(text);
  const opening = text === '' || /[\r\n]$/.test(text) ? '' : lineBreak;
  return [{ start: text.length, end: text.length, text: opening + printYaml(root, { lineBreak, ...layout }) }];
}

/** Writes out every alias and merge of a document, and removes its anchors. Throws a `RewriteError`. */
export function inlineAliases(file: YamlFile, document: YamlDocument): TextEdit[] {
  const root = document.tree?.root.value ?? NULL;
  if (root.bytes > MAX_INLINED_BYTES)
    throw new RewriteError(`Written out, this document would be more than ${formatSize(MAX_INLINED_BYTES)}.`);
  return editDocument(file, document, root, (text, tree) => patchTree(text, tree, root, layoutOf(text, tree), true));
}
