import { fieldsIn, topFields, type Field } from '../core/measure/fields';
import { formatPath, toPointer } from '../core/model/path';
import { propertiesOf } from '../core/model/schema';
import type { Mapping, Value } from '../core/model/value';
import { factsOf, type FieldFacts } from './field-facts';

export interface FieldTree extends FieldFacts {
  /** Its name below its parent. */
  readonly label: string;
  readonly pointer: string;
  readonly fields: readonly FieldTree[];
}

const SMALLEST_SHARE = 0.02;
const MOST_SIBLINGS = 8;

/**
 * The heavy fields. Without a `depth` it stops at known types, whose insides their user cannot change, and opens a
 * repeat only once.
 */
export function fieldTree(object: Mapping, depth: number | undefined): FieldTree[] {
  const minBytes = object.bytes * SMALLEST_SHARE;
  const opened = new Set<Value | undefined>();
  const grow = (fields: Field[], level: number): FieldTree[] =>
    fields.slice(0, MOST_SIBLINGS).map((field) => {
      const facts = factsOf(object, field);
      const content = field.schema ? propertiesOf(field.schema) : field.value;
      const goesOn = depth === undefined ? facts.typeName === undefined && !opened.has(content) : level < depth;
      opened.add(content);
      const label = level === 1 ? facts.name : formatPath(field.names.slice(-1));
      return {
        label,
        ...facts,
        pointer: toPointer(field.path),
        fields: goesOn ? grow(fieldsIn(field, minBytes), level + 1) : [],
      };
    });
  return grow(topFields(object, minBytes), 1);
}
