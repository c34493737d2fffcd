/** An object's figures as cells of a table. */
import { formatCount } from '../core/text/format';
import type { Certainty, Meter } from '../index';
import type { Style } from './terminal';

const MARKS: Readonly<Record<Certainty, string>> = { exact: '', estimate: '~', 'at-least': '≥' };

export const LEVEL_STYLES: Readonly<Record<Meter['level'], Style>> = { ok: 'green', warning: 'yellow', error: 'red' };

export function figure(bytes: number, certainty: Certainty): string {
  return MARKS[certainty] + formatCount(bytes);
}

/** Explains the marks that `lines` use, if any. */
export function legendFor(lines: readonly string[]): string[] {
  const meanings = [
    ['~', 'an estimate'],
    ['≥', 'at least'],
  ].filter(([mark]) => lines.some((line) => new RegExp(`${mark}\\d`).test(line)));
  return meanings.length > 0 ? [meanings.map(([mark, meaning]) => `${mark} ${meaning}`).join('; ')] : [];
}
