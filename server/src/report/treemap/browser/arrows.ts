const DIRECTIONS: Record<string, [number, number]> = {
  ArrowLeft: [-1, 0],
  ArrowRight: [1, 0],
  ArrowUp: [0, -1],
  ArrowDown: [0, 1],
};

/** The sibling that an arrow key leads to: of those wholly on that side, the one whose corner is nearest. */
export function neighbour(from: Element, key: string): Element | undefined {
  const [dx, dy] = DIRECTIONS[key] ?? [0, 0];
  const here = from.getBoundingClientRect();
  const gapTo = (there: DOMRect): number => {
    if (dx !== 0) return dx > 0 ? there.left - here.right : here.left - there.right;
    if (dy !== 0) return dy > 0 ? there.top - here.bottom : here.top - there.bottom;
    return -Infinity;
  };
  const distanceTo = (there: DOMRect): number =>
    gapTo(there) * 1000 + Math.abs(dx !== 0 ? there.top - here.top : there.left - here.left);
  const siblings = [...(from.parentElement?.children ?? [])].filter((sibling) => sibling !== from);
  const facing = siblings
    .map((sibling) => ({ sibling, there: sibling.getBoundingClientRect() }))
    .filter(({ there }) => gapTo(there) > -0.5);
  return facing.sort((a, b) => distanceTo(a.there) - distanceTo(b.there))[0]?.sibling;
}
