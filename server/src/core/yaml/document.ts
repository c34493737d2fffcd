import type { Change } from '../text/edit';
import type { Span } from '../text/location';
import { FileRefusal, Refusal } from './syntax';
import type { Tree } from './tree';

/** An earlier reading, and how the text has changed since. */
export interface Outdated {
  readonly tree: Tree;
  readonly change: Change;
}

/** `start` and `end` are offsets in the file; all others are from `start`. */
export interface YamlDocument extends Span {
  /** With a `refusal`, the last good tree, if there was one. */
  readonly tree?: Tree;
  readonly refusal?: { readonly offset: number; readonly message: string; readonly isOfFile: boolean };
  /** With a `refusal`: how the text has changed since `tree` was read. */
  readonly change?: Change;
  /** Of JSON that is being typed in, and is none for the moment. */
  readonly lastJson?: Outdated;
}

export function documentOf({ start, end }: Span, result: Tree | Refusal, lastGood?: Outdated): YamlDocument {
  if (!(result instanceof Refusal)) return { start, end, tree: result };
  const { offset, message } = result;
  return { start, end, ...lastGood, refusal: { offset, message, isOfFile: result instanceof FileRefusal } };
}
