/** Taking entries out of a written collection, and putting new ones in. */
import type { Value } from '../../model/value';
import type { TextEdit } from '../../text/edit';
import type { Span } from '../../text/location';
import type { Placed } from '../navigate';
import { isBlockScalar, type SyntaxNode } from '../syntax';
import { blockScalarMayEndAt, lineEndAt, lineStartAt, matchAt, previousLineEnd, skipSpace } from './lines';
import { printBlockEntry, printFlowEntry, type FlowSpacing, type PrintOptions } from './print';

export interface Addition {
  /** The index of the entry that it goes in front of; their number for the end. */
  readonly before: number;
  readonly key?: string;
  readonly value: Value;
}

export interface Splice {
  readonly removed: ReadonlySet<number>;
  readonly added: readonly Addition[];
}

function spanOf({ node, start }: Placed, index: number): Span {
  const entry = node.entries[index]!;
  return { start: start + entry.start, end: start + entry.start + entry.valueOffset + entry.node.length };
}

/** The node that a value's text ends with. */
function lastWritten(node: SyntaxNode): SyntaxNode {
  const last = node.style.startsWith('block') ? node.entries.at(-1) : undefined;
  return last ? lastWritten(last.node) : node;
}

/**
 * The empty lines after a `|+` scalar are part of it. So are those of one without text, which may be spaces that would
 * be text to another.
 */
function keptEmptyLines(node: SyntaxNode): boolean {
  const { style, value } = lastWritten(node);
  return isBlockScalar(style) && value.kind === 'string' && /^$|(?:^|\n)\n$/.test(value.value);
}

/** Whether the value that ends at `end` ends in a `|+` scalar, which takes in any empty lines that come to follow it. */
function takesEmptyLines(text: string, node: SyntaxNode, end: number): boolean {
  const { style, length } = lastWritten(node);
  return isBlockScalar(style) && matchAt(/[|>]\d?\+/y, text, end - length) !== '';
}

const EMPTY_LINES = /(?:\r?\n *(?=\r?\n)|\r?\n +$)*/y;

/**
 * The end of the last line of a value that ends at `end`, in a block at column `indent`. Comments further in than that
 * belong to it.
 */
function lastLineEnd(text: string, node: SyntaxNode, end: number, indent: number): number {
  let lineEnd = lineEndAt(text, end);
  if (keptEmptyLines(node)) lineEnd += matchAt(EMPTY_LINES, text, lineEnd).length;
  for (
    let next = skipSpace(text, lineEnd);
    text[next] === '#' && next - lineStartAt(text, next) > indent;
    next = skipSpace(text, lineEnd)
  )
    lineEnd = lineEndAt(text, next);
  return lineEnd;
}

function firstKept({ node }: Placed, { removed }: Splice): number {
  return node.entries.findIndex((_, index) => !removed.has(index));
}

/** At least one entry must stay or be added. Comments on lines of their own stay. */
export function spliceBlock(text: string, placed: Placed, splice: Splice, options: PrintOptions): TextEdit[] {
  const { indent, entries } = placed.node;
  const newLine = options.lineBreak + ' '.repeat(indent);
  const endOf = (index: number): number => lastLineEnd(text, entries[index]!.node, spanOf(placed, index).end, indent);
  const print = ({ key, value }: Addition, blockScalars: boolean): string =>
    printBlockEntry(key, value, indent, { ...options, blockScalars });
  const first = firstKept(placed, splice);
  const edits: TextEdit[] = [];
  for (const index of splice.removed) {
    const { start } = spanOf(placed, index);
    const end = endOf(index);
    if (first < 0 && index === entries.length - 1)
      edits.push({
        start,
        end,
        text: splice.added.map((added) => print(added, blockScalarMayEndAt(text, end, indent))).join(newLine),
      });
    // The first entry may share its line with a dash, so what follows moves up into its place.
    else if (first < 0 || index < first) edits.push({ start, end: skipSpace(text, end), text: '' });
    else edits.push({ start: previousLineEnd(text, start), end, text: '' });
  }
  let followsKeeper = false;
  entries.forEach(({ node }, index) => {
    if (!splice.removed.has(index)) followsKeeper = takesEmptyLines(text, node, spanOf(placed, index).end);
    else if (followsKeeper)
      edits.push({
        start: endOf(index),
        end: endOf(index) + matchAt(EMPTY_LINES, text, endOf(index)).length,
        text: '',
      });
  });
  for (const added of first < 0 ? [] : splice.added) {
    const leads = added.before <= first;
    const at = leads ? spanOf(placed, first).start : endOf(added.before - 1);
    edits.push({
      start: at,
      end: at,
      text: leads ? print(added, true) + newLine : newLine + print(added, blockScalarMayEndAt(text, at, indent)),
    });
  }
  return edits;
}

/** The spacing of the entries of a flow collection that has some. */
export function spacingOf(text: string, placed: Placed, isJson: boolean): FlowSpacing {
  const entry = placed.node.entries[0]!;
  const { start } = spanOf(placed, 0);
  const opening = text.slice(placed.start, start);
  if (!opening.includes('\n')) {
    const isTight =
      isJson &&
      (entry.key === undefined ? text[spanOf(placed, 0).end + 1] !== ' ' : entry.valueOffset === entry.headLength);
    return { step: '', space: isTight ? '' : ' ' };
  }
  const margin = matchAt(/[ \t]*/y, text, lineStartAt(text, start));
  return { margin, step: margin.slice(matchAt(/[ \t]*/y, text, lineStartAt(text, placed.start)).length), space: ' ' };
}

/** At least one entry must stay. */
export function spliceFlow(text: string, placed: Placed, splice: Splice, options: PrintOptions): TextEdit[] {
  const spacing = spacingOf(text, placed, options.isJson);
  const separator = ',' + (spacing.margin === undefined ? spacing.space : options.lineBreak + spacing.margin);
  const last = placed.node.entries.findLastIndex((_, index) => !splice.removed.has(index));
  const endsInComment =
    !options.isJson && text.slice(spanOf(placed, last).end, placed.start + placed.node.length).includes(' #');
  const edits: TextEdit[] = [];
  for (const index of splice.removed) {
    const { start, end } = spanOf(placed, index);
    const gap =
      index < last
        ? { start: end, end: spanOf(placed, index + 1).start }
        : { start: spanOf(placed, index - 1).end, end: start };
    // Beside a comment only the entry and its comma go. That is YAML, which allows a comma after the last entry.
    if (text.slice(gap.start, gap.end).includes('#') || (index > last && endsInComment)) {
      const comma = matchAt(/(?:\s|#.*(?=[\r\n]))*,/y, text, end);
      edits.push(
        { start, end, text: '' },
        ...(comma ? [{ start: end + comma.length - 1, end: end + comma.length, text: '' }] : []),
      );
    } else {
      edits.push({ start: Math.min(start, gap.start), end: Math.max(end, gap.end), text: '' });
    }
  }
  for (const { before, key, value } of splice.added) {
    const entry = printFlowEntry(key, value, spacing, options);
    const at = before <= last ? spanOf(placed, before).start : spanOf(placed, last).end;
    edits.push({ start: at, end: at, text: before <= last ? entry + separator : separator + entry });
  }
  return edits;
}
