/** What hints, hovers and `explain` say about one field. */
import { duplicatesOf } from '../core/measure/duplicates';
import { fieldAt, nameOf, typeNameOf, type Field } from '../core/measure/fields';
import { repeatsOf, type Repeat } from '../core/measure/repeats';
import { startsWith } from '../core/model/path';
import { descriptionBytes } from '../core/model/schema';
import type { Mapping } from '../core/model/value';
import { formatSize } from '../core/text/format';

export interface FieldFacts {
  readonly name: string;
  readonly typeName?: string;
  readonly bytes: number;
  /** Only a schema has descriptions. */
  readonly descriptionBytes?: number;
  /** How often it, or a field of the same structure, occurs in the object. */
  readonly copies: number;
}

const SMALLEST_HEAVY_BYTES = 2000;
const SMALLEST_HEAVY_SHARE = 0.01;

/** From this size on, a field of `object` is worth pointing out. */
export function heavyBytes(object: Mapping): number {
  return Math.max(SMALLEST_HEAVY_BYTES, object.bytes * SMALLEST_HEAVY_SHARE);
}

function repeatAt(object: Mapping, { path, value }: Field): Repeat | undefined {
  const isIt = (copy: Field): boolean =>
    copy.value === value && copy.path.length === path.length && startsWith(copy.path, path);
  return repeatsOf(object).findLast(({ copies }) => copies.some(isIt));
}

export function factsOf(object: Mapping, field: Field): FieldFacts {
  return {
    name: nameOf(field),
    typeName: typeNameOf(field),
    bytes: field.value.bytes,
    descriptionBytes: field.schema && descriptionBytes(field.schema),
    copies: repeatAt(object, field)?.count ?? duplicatesOf(object).countOf(field.value),
  };
}

/** Up to `most` of the places that `copies` counts. */
export function copiesOf(object: Mapping, field: Field, most: number): Field[] {
  const repeat = repeatAt(object, field);
  return (
    repeat?.copies.slice(0, most) ??
    duplicatesOf(object)
      .pathsOf(field.value, most)
      .map((path) => fieldAt(object, path))
  );
}

/** `30.4 kB · PodSpec · ×3` */
export function shortLabel({ bytes, typeName, copies }: FieldFacts): string {
  return [formatSize(bytes), typeName, copies > 1 ? `×${copies}` : undefined]
    .filter((part) => part !== undefined)
    .join(' · ');
}
