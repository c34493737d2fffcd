import type { Span } from './location';

export interface TextEdit extends Span {
  readonly text: string;
}

/** Applies edits that all refer to `text` as given. Insertions at one offset keep their order. */
export function applyEdits(text: string, edits: readonly TextEdit[]): string {
  const parts: string[] = [];
  let copiedTo = 0;
  for (const edit of edits.toSorted((a, b) => a.start - b.start || a.end - b.end)) {
    if (edit.start < copiedTo) throw new Error(`Two edits overlap at offset ${edit.start}.`);
    parts.push(text.slice(copiedTo, edit.start), edit.text);
    copiedTo = edit.end;
  }
  parts.push(text.slice(copiedTo));
  return parts.join('');
}

/** The one edit that turns `before` into `after`, without the text they start and end with. */
export function editBetween(before: string, after: string): TextEdit {
  const shortest = Math.min(before.length, after.length);
  let head = 0;
  while (head < shortest && before.charCodeAt(head) === after.charCodeAt(head)) head++;
  let tail = 0;
  while (tail < shortest - head && before.charCodeAt(before.length - 1 - tail) === after.charCodeAt(after.length - 1 - tail)) tail++;
  return { start: head, end: before.length - tail, text: after.slice(head, after.length - tail) };
}
