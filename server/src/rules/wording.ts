/** Phrases that several rules share. */
import { heaviestFields, titleOf } from '../core/measure/fields';
import type { ApplyMode, LimitName, LimitUse } from '../core/measure/limits';
import { identityOf } from '../core/model/identity';
import type { Path } from '../core/model/path';
import { formatCount, formatList, formatPercent, formatSize } from '../core/text/format';
import { QUALIFIERS, certaintyOf } from './certainty';
import type { Related } from './finding';
import type { Subject } from './subject';

const RELATED_FIELDS = 5;

export const MODE_NAMES: Readonly<Record<ApplyMode, string>> = {
  'client-side': 'client-side apply',
  'server-side': 'server-side apply',
  create: 'create',
};
export const LIMIT_NAMES: Readonly<Record<LimitName, string>> = {
  request: 'request limit',
  annotations: 'annotation limit',
  data: 'data limit',
  etcd: 'etcd limit',
};

export function modeList(modes: readonly ApplyMode[]): string {
  return formatList(modes.map((mode) => MODE_NAMES[mode]));
}

export function capitalized(text: string): string {
  return text.charAt(0).toUpperCase() + text.slice(1);
}

export function nameOfObject({ object }: Pick<Subject, 'object'>): string {
  const { kind, name } = identityOf(object.value);
  return `${kind === 'CustomResourceDefinition' ? 'CRD' : kind} ${name}`.trimEnd();
}

/** `about 304,363 of 262,144 bytes` */
export function usage(subject: Subject, { name, used, bytes }: LimitUse): string {
  return `${QUALIFIERS[certaintyOf(subject, name)]}${formatCount(used)} of ${formatCount(bytes)} bytes`;
}

export function applySourceSentence({ policy }: Subject): string {
  return `Apply mode: ${policy.apply.join(', ')}, from ${policy.applySource}.`;
}

export function relatedAt({ object }: Pick<Subject, 'object'>, path: Path, message: string): Related[] {
  return object.origin
    .locate(path)
    .slice(0, 1)
    .map((location) => ({ location, message }));
}

export function heaviestRelated(subject: Subject): Related[] {
  const { value } = subject.object;
  return heaviestFields(value)
    .slice(0, RELATED_FIELDS)
    .flatMap((field) =>
      relatedAt(
        subject,
        field.path,
        `${titleOf(field)}: ${formatSize(field.value.bytes)}, ${formatPercent(field.value.bytes, value.bytes)} of the object`,
      ),
    );
}
