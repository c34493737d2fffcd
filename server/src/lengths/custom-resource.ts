/** The limits that a CRD's schema sets on the parts of a custom resource. */
import { child, get, getEntries, getItems, getMapping, getNumber, getString, withFields } from '../core/model/access';
import { TRUE } from '../core/model/build';
import { identityOf } from '../core/model/identity';
import { memoize } from '../core/model/memoize';
import type { Path } from '../core/model/path';
import type { Mapping, Value } from '../core/model/value';
import { EMBEDDED_RESOURCE, bytes, count } from './limits';
import type { Shape } from './shape';

export interface LimitedPart {
  readonly path: Path;
  readonly value: Value;
  readonly shape: Shape;
}

const shapeOf = memoize((schema: Mapping): Shape => {
  const limitFrom = (keyword: string, make: (max: number) => Shape): Shape => {
    const max = getNumber(schema, keyword);
    return max === undefined ? [] : make(max).map((limit) => ({ ...limit, note: `It is the ${keyword} in its CRD.` }));
  };
  return [
    ...limitFrom('maxLength', (max) => bytes(max, { measure: 'codePoints' })),
    ...limitFrom(getString(schema, 'type') === 'array' ? 'maxItems' : 'maxProperties', count),
    ...(child(schema, 'x-kubernetes-embedded-resource') === TRUE ? EMBEDDED_RESOURCE : []),
  ];
});

function* partsIn(value: Value, schema: Mapping | undefined, path: Path): Generator<LimitedPart> {
  if (!schema) return;
  const shape = shapeOf(schema);
  if (shape.length > 0) yield { path, value, shape };
  for (const [index, item] of getItems(value).entries())
    yield* partsIn(item, getMapping(schema, 'items'), [...path, index]);
  for (const [key, item] of getEntries(value)) {
    const inner = getMapping(schema, 'properties', key) ?? getMapping(schema, 'additionalProperties');
    yield* partsIn(item, inner, [...path, key]);
  }
}

export function limitsInSchema(object: Mapping, definition: Mapping): Iterable<LimitedPart> {
  const { apiVersion, group } = identityOf(object);
  const version = getItems(definition, 'spec', 'versions').find(
    (candidate) => `${group}/${getString(candidate, 'name')}` === apiVersion,
  );
  const sent = get(version, 'subresources', 'status') ? withFields(object, { status: undefined }) : object;
  return partsIn(sent, getMapping(version, 'schema', 'openAPIV3Schema'), []);
}
