import type { SyntaxNode } from './syntax';

export interface Anchored {
  /** Absent while the anchored node is still being read. */
  node?: SyntaxNode;
  start: number;
  /** The nodes that decoding it visits, those behind its own aliases included. */
  visits: number;
}

/**
 * Whether kubectl still goes on, having visited `visits` nodes of which `aliased` came from aliases. The share it
 * allows falls in a straight line from 99% at 400,000 nodes to 10% at 4,000,000.
 */
export function aliasingAllowed(visits: number, aliased: number): boolean {
  if (aliased <= 100 || visits <= 1000) return true;
  const progress = Math.min(1, Math.max(0, (visits - 400_000) / 3_600_000));
  return aliased / visits <= 0.99 - 0.89 * progress;
}

/** The anchors of one document, and kubectl's count of what their aliases expand to. */
export class Anchors {
  readonly byName = new Map<string, Anchored>();
  /** The document itself is the first. */
  visits = 1;
  aliased = 0;

  count(written: number, aliased: number): boolean {
    this.visits += written + aliased;
    this.aliased += aliased;
    return aliasingAllowed(this.visits, this.aliased);
  }
}
