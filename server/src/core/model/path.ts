/** Mapping keys and sequence indexes, from the top of an object. */
export type Path = readonly PathStep[];
export type PathStep = string | number;

export function toPointer(path: Path): string {
  return path.map((step) => '/' + String(step).replaceAll('~', '~0').replaceAll('/', '~1')).join('');
}

const BARE_STEP = /^[\w$-]+$/;

/** `spec.containers[0].env`, `data["board.json"]` */
export function formatPath(path: Path): string {
  let text = '';
  for (const step of path) {
    if (typeof step === 'number') text += `[${step}]`;
    else if (!BARE_STEP.test(step)) text += `[${JSON.stringify(step)}]`;
    else text += text === '' ? step : `.${step}`;
  }
  return text;
}

export function startsWith(path: Path, prefix: Path): boolean {
  return prefix.length <= path.length && prefix.every((step, index) => step === path[index]);
}
