import type { TextBuffer } from '../text/buffer';
import type { Span } from '../text/location';

const TAG =
  /\{\{-?\s*(?:[.$("/]|(?:if|else|end|range|with|define|include|template|tpl|toYaml|printf|default|required)\b)/;
const LINES_AROUND = 2;

/**
 * The offset of a Go template tag near the place where reading failed. Tags elsewhere say nothing: alert rules and
 * descriptions hold them as plain text.
 */
export function findTemplateTag(text: TextBuffer, document: Span, failure: number): number | undefined {
  const { line } = text.positionAt(failure);
  const start = Math.max(document.start, text.lineStart(line - LINES_AROUND));
  const at = text.slice(start, Math.min(document.end, text.lineStart(line + 1))).search(TAG);
  return at < 0 ? undefined : start + at;
}
