import type { TextBuffer } from './buffer';
import type { TextEdit } from './edit';

/** At most `most` edits with the same effect: those closest together are joined. `edits` are in order. */
export function coalesce(text: TextBuffer, edits: readonly TextEdit[], most: number): TextEdit[] {
  const gaps = edits.flatMap((edit, index) => {
    const previous = edits[index - 1];
    return previous ? [{ index, length: edit.start - previous.end }] : [];
  });
  const kept = new Set(
    gaps
      .sort((a, b) => b.length - a.length)
      .slice(0, most - 1)
      .map(({ index }) => index),
  );
  const joined: TextEdit[] = [];
  edits.forEach((edit, index) => {
    const previous = kept.has(index) ? undefined : joined.pop();
    joined.push(
      previous
        ? { ...edit, start: previous.start, text: previous.text + text.slice(previous.end, edit.start) + edit.text }
        : edit,
    );
  });
  return joined;
}
