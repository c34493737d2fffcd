/** Seeded edits of a file in block style. Each is followed by its undoing, so that all are made on the same text. */
import type { Random } from '../test/support/random';

const at = (line: number, character: number) => ({ line, character });
const insert = (line: number, character: number, text: string) => ({
  range: { start: at(line, character), end: at(line, character) },
  text,
});
const indentOf = (line: string) => line.search(/\S|$/);

export function insertionAndUndo(line: number, character: number, text: string) {
  const edit = insert(line, character, text);
  const { start } = edit.range;
  const added = edit.text.split('\n');
  const end =
    added.length === 1
      ? at(start.line, start.character + edit.text.length)
      : at(start.line + added.length - 1, added.at(-1).length);
  return [edit, { range: { start, end }, text: '' }];
}

export function editsOf(text: string, random: Random) {
  const lines = text.split('\n');
  const indexesOf = (pattern: RegExp) => lines.flatMap((line, index) => (pattern.test(line) ? [index] : []));
  const descriptions = indexesOf(/^ *description: [A-Z]/);
  const keys = indexesOf(/^ {10,}[a-zA-Z]+:( [a-z]+)?$/);
  const heads = indexesOf(/^ {10,}[a-zA-Z]+:$/);
  const blockAt = (line: number) => {
    let end = line + 1;
    while (
      lines[end] === '' ||
      indentOf(lines[end]) > indentOf(lines[line]) ||
      lines[end].startsWith('- ', indentOf(lines[line]))
    )
      end++;
    return { end, text: `${lines.slice(line, end).join('\n')}\n` };
  };
  const on = (candidates: number[], make: (line: number, indent: number) => object[]) => () => {
    const line = random.pick(candidates);
    return make(line, indentOf(lines[line]));
  };
  return {
    // Each is new text, so that no result is left over from an earlier edit.
    inText: on(descriptions, (line, indent) =>
      insertionAndUndo(line, indent + 'description: A'.length, String.fromCharCode(97 + random.below(26))),
    ),
    inKey: on(keys, (line, indent) => insertionAndUndo(line, indent + 1, 'x')),
    newLine: on(keys, (line, indent) => insertionAndUndo(line, 0, `${' '.repeat(indent)}title: new\n`)),
    pastedBlock: on(heads, (line) => insertionAndUndo(line, 0, blockAt(line).text.replace(/\w+/, 'pasted'))),
    deletedBlock: on(heads, (line) => [
      { range: { start: at(line, 0), end: at(blockAt(line).end, 0) }, text: '' },
      insert(line, 0, blockAt(line).text),
    ]),
    brokenLine: on(keys, (line, indent) =>
      insertionAndUndo(line, 0, `${' '.repeat(indent)}${random.pick(['half', 'half: "open', 'half: ['])}\n`),
    ),
  };
}
