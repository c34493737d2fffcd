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

/** Along a run of written nodes, the margin is smallest at one of its ends or at one of these counts. */
const TURNING_POINTS = [1001, 4_000_000];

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

  /** Counts written nodes at once, unless kubectl would stop at one of them. */
  countRun(written: number): boolean {
    const { visits, aliased } = this;
    const end = visits + written;
    if (!aliasingAllowed(visits + 1, aliased) || !aliasingAllowed(end, aliased)) return false;
    for (const at of TURNING_POINTS) if (at > visits && at < end && !aliasingAllowed(at, aliased)) return false;
    this.visits = end;
    return true;
  }

  /** To be called before the anchored node is counted. */
  open(name: string): Anchored {
    const anchored = { start: 0, visits: -this.visits };
    this.byName.set(name, anchored);
    return anchored;
  }

  /** `start` is from that of the document. */
  close(anchored: Anchored, node: SyntaxNode, start: number): void {
    anchored.node = node;
    anchored.start = start;
    anchored.visits += this.visits;
  }
}
