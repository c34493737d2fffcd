/** Moving a node as it is written. Printing its value anew would lose its comments and its order. */
import type { Path } from '../../model/path';
import type { TextEdit } from '../../text/edit';
import { YamlFile } from '../file';
import { headOf, trace, type Placed } from '../navigate';
import { isBlockScalar } from '../syntax';
import type { Layout } from './layout';
import { lineStartAt, matchAt, withLineFeeds } from './lines';
import { headEnd } from './replace';

const DASH = '- ';

/** Undefined unless it is written there itself, without an anchor or a tag. */
export function movableAt(from: Placed, path: Path): Placed | undefined {
  const { reached, aliases, depth } = trace(from, path);
  return depth === path.length && aliases.length === 0 && !reached.node.properties ? reached : undefined;
}

/** Of its last line, or of the comments below that are indented as it is. Before the line break. */
function endWithComments(text: string, { node, start }: Placed): number {
  const end = start + node.length;
  return end + matchAt(new RegExp(`.*(?:(?:\\r?\\n)+ {${node.indent},}#.*)*`, 'y'), text, end).length;
}

/** The comment beside a scalar, or beside a collection in brackets, as a line; else nothing. */
export function commentLineOf(text: string, { node, start }: Placed): string {
  const rest = matchAt(/.*/y, text, isBlockScalar(node.style) ? start : start + node.length);
  return /^[^,\]}#]*(#.*)/.exec(rest)?.[1]?.concat('\n') ?? '';
}

/** A block mapping under a key, with its comments. Undefined for any other node, or where it would read otherwise. */
export function asOwnFile(written: string, block: Placed): string | undefined {
  const { node, entry } = block;
  if (node.style !== 'block-mapping' || !entry) return undefined;
  const text = withLineFeeds(written, false);
  const end = endWithComments(text, block);
  const own = text
    .slice(headEnd(block), end)
    .replace(new RegExp(`^ {1,${node.indent}}`, 'gm'), '')
    .trimStart()
    .concat(matchAt(/\r?\n/y, text, end));
  return YamlFile.read(own).documents[0]?.tree?.root.value === node.value ? own : undefined;
}

/** The edits that make a block mapping the one item of a list, under another key. None for any other node. */
export function asListUnder(written: string, block: Placed, key: string, { dashStep }: Layout): TextEdit[] {
  const { node, start } = block;
  if (node.style !== 'block-mapping') return [];
  const text = withLineFeeds(written, false);
  const head = headOf(block);
  const dashColumn = head.start - lineStartAt(text, head.start) + dashStep;
  const margin = ' '.repeat(Math.max(0, dashColumn + DASH.length - node.indent));
  const laterLines = [...text.slice(start, endWithComments(text, block)).matchAll(/\n(?=.)/g)];
  return [
    { ...head, text: key },
    { start: lineStartAt(text, start), end: start, text: DASH.padStart(node.indent + margin.length) },
    ...laterLines.map(({ index }) => ({ start: start + index + 1, end: start + index + 1, text: margin })),
  ];
}
