/** Every change to a document is read back before it is given out. */
import type { Value } from '../../model/value';
import { applyEdits, type TextEdit } from '../../text/edit';
import { YamlFile, type YamlDocument } from '../file';
import { Refusal } from '../syntax';
import { readYamlTree, type Tree } from '../tree';
import { lineBreakOf } from './layout';
import { withLineFeeds } from './lines';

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
 * `change` counts offsets from the start of the document, the result from that of the file. It sees no bare CR.
 */
export function editDocument(
  file: YamlFile,
  document: YamlDocument,
  expected: Value,
  change: (text: string, tree: Tree) => readonly TextEdit[],
): TextEdit[] {
  const { tree, refusal, start, end } = document;
  if (!tree || refusal) throw new RewriteError(`The text does not parse. ${refusal?.message ?? ''}`.trim());
  const text = file.text.slice(start, end);
  const lineBreak = lineBreakOf(text);
  const edits = change(withLineFeeds(text, tree.isJson), tree).map((edit) =>
    lineBreak === '\r' ? { ...edit, text: edit.text.replace(/\r?\n/g, lineBreak) } : edit,
  );
  if (edits.length === 0 && tree.root.value === expected) return [];
  try {
    if (readBack(applyEdits(text, edits), tree.isJson) === expected) return tidy(edits, start);
    // A `|+` scalar that comes to stand last needs the final line break that the file did without.
    const ended = [...edits, { start: text.length, end: text.length, text: lineBreak }];
    if (!text.endsWith('\n') && readBack(applyEdits(text, ended), tree.isJson) === expected) return tidy(ended, start);
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    throw new RewriteError(`kubectl would not read the changed text, so it was left as it is. ${error.message}`);
  }
  throw new RewriteError(
    'The way this document is written leaves no safe edit: kubectl would read something other than what was meant. ' +
      'It was left as it is.',
  );
}
