import type { SyntaxNode } from '../syntax';
import type { Tree } from '../tree';

/** How a document is written, for new text to look the same. */
export interface Layout {
  readonly lineBreak: string;
  /** Columns from a key to the keys below it. */
  readonly step: number;
  /** Columns from a key to the dashes below it. */
  readonly dashStep: number;
  /** Keys and strings in braces and brackets are double-quoted. */
  readonly isJson: boolean;
  /** Keys that come first in a new mapping; the others follow in alphabetical order. */
  readonly leadingKeys: readonly string[];
}

export const DEFAULT_LAYOUT: Layout = {
  lineBreak: '\n',
  step: 2,
  dashStep: 2,
  isJson: false,
  leadingKeys: ['apiVersion', 'kind', 'metadata'],
};

function firstStep(node: SyntaxNode, style: SyntaxNode['style']): number | undefined {
  for (const entry of node.entries) {
    const found =
      node.style === 'block-mapping' && entry.node.style === style
        ? entry.node.indent - node.indent
        : firstStep(entry.node, style);
    if (found !== undefined) return found;
  }
  return undefined;
}

export function lineBreakOf(text: string): string {
  const feed = text.indexOf('\n');
  if (feed < 0) return text.includes('\r') ? '\r' : '\n';
  return text[feed - 1] === '\r' ? '\r\n' : '\n';
}

/** `text` is that of the document. */
export function layoutOf(text: string, { root, rootStart, isJson }: Tree): Layout {
  const step = firstStep(root, 'block-mapping') ?? DEFAULT_LAYOUT.step;
  const looksLikeJson =
    isJson || (root.style === 'flow-mapping' && text[rootStart + (root.entries[0]?.start ?? 0)] === '"');
  return {
    ...DEFAULT_LAYOUT,
    lineBreak: lineBreakOf(text),
    step,
    dashStep: firstStep(root, 'block-sequence') ?? step,
    isJson: looksLikeJson,
  };
}
