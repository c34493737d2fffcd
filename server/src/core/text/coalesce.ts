import type { TextBuffer } from './buffer';
import type { TextEdit } from './edit';

/** At most `most` edits with the same effect: those closest together are joined. `edits` are in order. */
export function coalesce(text: TextBuffer, edits: readonly TextEdit[], most: number): TextEdit[] {
  const gaps = edits.slice(1).map((edit, index) => ({ before: index + 1, length: edit.start - edits[index]!.end }));
  const firsts = [
    0,
    ...gaps
      .sort((a, b) => b.length - a.length)
      .slice(0, most - 1)
      .map(({ before }) => before)
      .sort((a, b) => a - b),
  ];
  return firsts.slice(0, edits.length).map((first, group) => {
    const joined = edits.slice(first, firsts[group + 1]);
    const parts = joined.map(
      (edit, index) => (index === 0 ? '' : text.slice(joined[index - 1]!.end, edit.start)) + edit.text,
    );
    return { start: joined[0]!.start, end: joined.at(-1)!.end, text: parts.join('') };
  });
}
