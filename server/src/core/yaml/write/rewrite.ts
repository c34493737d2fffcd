/**
 * From a changed value back to text: only the lines that differ are touched, and the result is read back before it is
 * given out.
 */
import { NULL } from '../../model/build';
import { MAX_FILE_BYTES } from '../../model/capacity';
import type { Value } from '../../model/value';
import { applyEdits, type TextEdit } from '../../text/edit';
import { formatSize } from '../../text/format';
import { YamlFile, type YamlDocument } from '../file';
import { Refusal } from '../syntax';
import { readYamlTree, type Tree } from '../tree';
import { layoutOf, lineBreakOf, type Layout } from './layout';
import { patchTree } from './patch';
import { printYaml } from './print';

/** Of JSON. With its indentation, the file must stay one that kubefit reads. */
const MAX_INLINED_BYTES = MAX_FILE_BYTES / 4;

/** The text cannot be changed safely. The message never quotes it. */
export class RewriteError extends Error {}

/** In order, and with edits that touch made one. */
function tidy(edits: readonly TextEdit[], shift: number): TextEdit[] {
  const tidied: TextEdit[] = [];
  for (const { start, end, text } of edits.toSorted((a, b) => a.start - b.start || a.end - b.end)) {
    const previous = tidied.at(-1)?.end === start + shift ? tidied.pop() : undefined;
    tidied.push({ start: previous?.start ?? start + shift, end: end + shift, text: (previous?.text ?? '') + text });
  }
  return tidied;
}

function readBack(text: string, isJson: boolean): Value | undefined {
  if (!isJson) return readYamlTree(text).root.value;
  const { tree, refusal } = YamlFile.read(text).documents[0] ?? {};
  return refusal || !tree?.isJson ? undefined : tree.root.value;
}

/**
 * Runs `change` on a document's text, and checks that kubectl will read `expected` from the outcome.
 * `change` counts offsets from the start of the document, the result from that of the file.
 */
export function editDocument(
  file: YamlFile,
  document: YamlDocument,
  expected: Value,
  change: (text: string, tree: Tree) => TextEdit[],
): TextEdit[] {
  const { tree, refusal, start, end } = document;
  if (!tree || refusal) throw new RewriteError(`The text does not parse. ${refusal?.message ?? ''}`.trim());
  const text = file.text.slice(start, end);
  const edits = change(text, tree);
  if (edits.length === 0 && tree.root.value === expected) return [];
  try {
    if (readBack(applyEdits(text, edits), tree.isJson) === expected) return tidy(edits, start);
    // A `|+` scalar that comes to stand last needs the final line break that the file did without.
    const ended = [...edits, { start: text.length, end: text.length, text: lineBreakOf(text) }];
    if (!text.endsWith('\n') && readBack(applyEdits(text, ended), tree.isJson) === expected) return tidy(ended, start);
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    throw new RewriteError(`kubectl would not read the changed text, so it was left as it is. ${error.message}`);
  }
  throw new RewriteError(
    'The way this document is written leaves no safe edit: kubectl would read something other than what was meant. It was left as it is.',
  );
}

/**
 * The edits, in order and with offsets in the file, after which `document` reads as `root`. Where a value and
 * its aliases are to differ, the aliases are written out. Throws a `RewriteError`.
 */
export function rewrite(file: YamlFile, document: YamlDocument, root: Value, layout: Partial<Layout> = {}): TextEdit[] {
  return editDocument(file, document, root, (text, tree) =>
    tree.root.value === root ? [] : patchTree(text, tree, root, { ...layoutOf(text, tree), ...layout }),
  );
}

/** `rewrite` for a settings file: it changes the first document that is not empty, or adds one after any comments. */
export function rewriteText(text: string, root: Value, layout: Partial<Layout> = {}): TextEdit[] {
  const file = YamlFile.read(text);
  const document = file.documents.find(({ tree, refusal }) => refusal ?? tree!.root.length > 0);
  if (document) return rewrite(file, document, root, layout);
  const lineBreak = lineBreakOf(text);
  const opening = text === '' || text.endsWith('\n') ? '' : lineBreak;
  return [{ start: text.length, end: text.length, text: opening + printYaml(root, { lineBreak, ...layout }) }];
}

/** Writes out every alias and merge of a document, and removes its anchors. Throws a `RewriteError`. */
export function inlineAliases(file: YamlFile, document: YamlDocument): TextEdit[] {
  const root = document.tree?.root.value ?? NULL;
  if (root.bytes > MAX_INLINED_BYTES)
    throw new RewriteError(`Written out, this document would be more than ${formatSize(MAX_INLINED_BYTES)}.`);
  return editDocument(file, document, root, (text, tree) => patchTree(text, tree, root, layoutOf(text, tree), true));
}
