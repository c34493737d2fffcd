import { memoize } from '../model/memoize';
import type { Mapping, Value } from '../model/value';
import { anything, floatPointer, many, optionalFlag, optionalText, pointer, struct, text, type Typed } from './typed';

/** A schema as etcd holds it. Two versions share storage when this makes them equal. */
export const storedSchema: (schema: Value | undefined) => Mapping | undefined = (schema) =>
  schema?.kind === 'mapping' ? normalize(schema) : undefined;

const schemaOrOther: Typed = (value) => storedSchema(value) ?? pointer(value);
const schemaOrList: Typed = (value) => (value?.kind === 'sequence' ? many(storedSchema)(value) : storedSchema(value));

function all(typed: Typed, ...keywords: string[]): Record<string, Typed> {
  return Object.fromEntries(keywords.map((keyword) => [keyword, typed]));
}

const validationRule = struct({
  rule: text,
  ...all(optionalText, 'message', 'messageExpression', 'fieldPath'),
  ...all(pointer, 'reason', 'optionalOldSelf'),
});

const normalize = memoize<Mapping, Mapping | undefined>(
  struct({
    ...all(optionalText, 'id', '$schema', 'description', 'type', 'format', 'title', 'pattern'),
    ...all(
      optionalFlag,
      'exclusiveMaximum',
      'exclusiveMinimum',
      'uniqueItems',
      'nullable',
      'x-kubernetes-embedded-resource',
      'x-kubernetes-int-or-string',
    ),
    ...all(
      pointer,
      '$ref',
      'default',
      'example',
      'maxLength',
      'minLength',
      'maxItems',
      'minItems',
      'maxProperties',
      'minProperties',
    ),
    ...all(pointer, 'x-kubernetes-preserve-unknown-fields', 'x-kubernetes-list-type', 'x-kubernetes-map-type'),
    ...all(floatPointer, 'maximum', 'minimum', 'multipleOf'),
    ...all(many(text), 'required', 'x-kubernetes-list-map-keys'),
    ...all(many(storedSchema), 'allOf', 'oneOf', 'anyOf', 'properties', 'patternProperties', 'definitions'),
    ...all(schemaOrOther, 'additionalProperties', 'additionalItems'),
    enum: many(anything),
    items: schemaOrList,
    not: storedSchema,
    dependencies: many(schemaOrOther),
    externalDocs: struct(all(optionalText, 'description', 'url')),
    'x-kubernetes-validations': many(validationRule),
  }),
);
