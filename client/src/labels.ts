import { formatCount, formatPercent } from '../../server/src/core/text/format';
import type { Certainty, LimitUse, Meter } from '../../server/src/protocol';

export const LEVEL_ICONS: Record<Meter['level'], string> = { ok: 'pass', warning: 'warning', error: 'error' };

export const CERTAINTY_SIGNS: Record<Certainty, string> = { exact: '', estimate: '≈', 'at-least': '≥' };

/** `≈304,363 B`: every digit, so that each keystroke shows. */
export function bytesLabel(bytes: number, certainty: Certainty): string {
  return `${CERTAINTY_SIGNS[certainty]}${formatCount(bytes)} B`;
}

export function limitName({ name }: LimitUse): string {
  if (name === 'budget') return name;
  return `${name === 'annotations' ? 'annotation' : name} limit`;
}

/** `304,363 B · 117% of annotation limit` */
export function usageLabel(limit: LimitUse, certainty: Certainty): string {
  return `${bytesLabel(limit.used, certainty)} · ${formatPercent(limit.used, limit.bytes)} of ${limitName(limit)}`;
}

export function kindLabel(kind: string): string {
  return kind === 'CustomResourceDefinition' ? 'CRD' : kind;
}

export function objectLabel({ kind, name }: { kind: string; name: string }): string {
  return name ? `${kindLabel(kind)}/${name}` : kind;
}

/** Labels draw `$(name)` as an icon, which the user's own text must not become. */
export function withoutIcons(text: string): string {
  return text.replaceAll('$(', '\\$(');
}
