/** An alias that had to be written out still has much in common with its anchor, and with others like it. */
import type { Path } from '../../model/path';
import { applyEdits, type TextEdit } from '../../text/edit';
import type { Span } from '../../text/location';
import { lastIndexIn } from '../../text/search';
import { Refusal, attempt } from '../syntax';
import { readYamlTree } from '../tree';
import type { PatchEdit } from './patch';
import { shareTree } from './share';

/** Of JSON. An alias to less is harder to read than the value. */
const MIN_SHARED_BYTES = 80;

/** An edit, and where its text stands once all are made. */
interface Made extends Span {
  readonly edit: PatchEdit;
  readonly inner: TextEdit[];
}

function made(edits: readonly PatchEdit[]): Made[] {
  let shift = 0;
  return edits
    .toSorted((a, b) => a.start - b.start || a.end - b.end)
    .map((edit) => {
      const start = edit.start + shift;
      shift += edit.text.length - (edit.end - edit.start);
      return { start, end: start + edit.text.length, edit, inner: [] };
    });
}

/** One round of edits with the effect of two. None of the `later` ones crosses the edge of an earlier one. */
function composed(earlier: readonly Made[], later: readonly TextEdit[]): TextEdit[] {
  const outside: TextEdit[] = [];
  for (const { start, end, text } of later) {
    const last = earlier[lastIndexIn(earlier, (span) => span.start <= start)];
    const shift = last ? last.edit.end - last.end : 0;
    if (last && end <= last.end) last.inner.push({ start: start - last.start, end: end - last.start, text });
    else outside.push({ start: start + shift, end: end + shift, text });
  }
  return [...earlier.map(({ edit, inner }) => ({ ...edit, text: applyEdits(edit.text, inner) })), ...outside];
}

/** `engine`, or `engine-properties` where the last key alone would say little. */
function namesAt(path: Path): string[] {
  const [last = 'shared', ...outer] = path.filter((step) => typeof step === 'string').toReversed();
  const [holder] = outer;
  return [holder === undefined || holder === 'properties' ? last : `${holder}-${last}`];
}

/** `edits`, with aliases in the copies that they write, wherever an equal value comes earlier. */
export function withCopiesShared(text: string, edits: readonly PatchEdit[]): readonly TextEdit[] {
  if (!edits.some(({ isCopy }) => isCopy)) return edits;
  const written = applyEdits(text, edits);
  const tree = attempt(() => readYamlTree(written));
  if (tree instanceof Refusal) return edits;
  const earlier = made(edits);
  const sharing = shareTree(written, tree, {
    within: earlier.filter(({ edit }) => edit.isCopy),
    isWorthIt: ({ bytes }) => bytes >= MIN_SHARED_BYTES,
    namesFor: (_, path) => namesAt(path),
  });
  return composed(earlier, sharing);
}
