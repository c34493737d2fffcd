/** An object as its author thinks of it: for a CRD the fields that `kubectl explain` shows, else its plain keys. */
import { child, getMapping, stepAt } from '../model/access';
import { EMPTY_MAPPING } from '../model/build';
import { knownTypeOf } from '../model/known-types';
import { memoize } from '../model/memoize';
import { formatPath, startsWith, type Path } from '../model/path';
import { elementOf, propertiesOf, schemasOf } from '../model/schema';
import type { Mapping, Value } from '../model/value';

export interface Field {
  readonly path: Path;
  readonly value: Value;
  /** The steps of its name: property names in a schema, else the same as `path`. */
  readonly names: Path;
  /** Set where `value` is a schema. */
  readonly schema?: Mapping;
  /** Set in a schema of a CRD that has several. */
  readonly version?: string;
}

/** `spec.template`, `v2 spec.template`, `data["board.json"]` */
export function nameOf({ names, schema, version }: Field): string {
  const name = names.length > 0 ? formatPath(names) : schema ? 'schema' : 'the object';
  return version === undefined ? name : `${version} ${name}`;
}

export function typeNameOf({ schema }: Field): string | undefined {
  return schema && knownTypeOf(schema)?.name;
}

/** `spec.template (PodTemplateSpec)` */
export function titleOf(field: Field): string {
  const typeName = typeNameOf(field);
  return typeName === undefined ? nameOf(field) : `${nameOf(field)} (${typeName})`;
}

const schemaFields = memoize((object: Mapping): (Field & { readonly schema: Mapping })[] => {
  const schemas = schemasOf(object);
  return schemas.map(({ path, schema, version }) => ({
    path,
    value: schema,
    names: [],
    schema,
    version: schemas.length > 1 ? version : undefined,
  }));
});

function plainField(parent: Path, step: string | number, value: Value): Field {
  return { path: [...parent, step], value, names: [...parent, step] };
}

function heaviestFirst<Item extends Pick<Field, 'value'>>(fields: Item[]): Item[] {
  return fields.sort((a, b) => b.value.bytes - a.value.bytes);
}

/** A field of a schema, wherever that schema stands. */
export interface Property {
  readonly name: string;
  readonly value: Value;
}

/** Those of at least `minBytes`, heaviest first. */
export function propertiesIn(schema: Mapping, minBytes: number): Property[] {
  const { keys, values } = propertiesOf(schema) ?? EMPTY_MAPPING;
  const properties: Property[] = [];
  values.forEach((value, index) => {
    if (value.bytes >= minBytes) properties.push({ name: keys[index] ?? '', value });
  });
  return heaviestFirst(properties);
}

export function fieldOf({ path, names, schema = EMPTY_MAPPING, version }: Field, { name, value }: Property): Field {
  return {
    // A spread would grow each array several times, and leave it with spare room.
    path: path.concat(elementOf(schema).path, 'properties', name),
    value,
    names: names.concat(name),
    schema: value.kind === 'mapping' ? value : undefined,
    version,
  };
}

/** Those of at least `minBytes`, heaviest first. */
export function fieldsIn(field: Field, minBytes = 0): Field[] {
  const { value, path, schema } = field;
  if (schema) return propertiesIn(schema, minBytes).map((property) => fieldOf(field, property));
  if (value.kind !== 'mapping' && value.kind !== 'sequence') return [];
  return heaviestFirst(
    value.values.flatMap((inner, index) =>
      inner.bytes < minBytes ? [] : [plainField(path, stepAt(value, index), inner)],
    ),
  );
}

/** For a CRD, its schemas take the place of its `spec`. */
export function topFields(object: Mapping, minBytes = 0): Field[] {
  const plain = fieldsIn({ path: [], value: object, names: [] }, minBytes);
  const schemas = schemaFields(object);
  return schemas.length === 0
    ? plain
    : heaviestFirst([
        ...schemas.filter(({ value }) => value.bytes >= minBytes),
        ...plain.filter(({ path }) => path[0] !== 'spec'),
      ]);
}

/** The field that `path` is, or in a schema the innermost one that it lies in. */
export function fieldAt(object: Mapping, path: Path): Field {
  const root = schemaFields(object).find((candidate) => startsWith(path, candidate.path));
  if (!root)
    return { path, names: path, value: path.reduce((value: Value, step) => child(value, step) ?? value, object) };
  const names: string[] = [];
  let { schema } = root;
  let depth = root.path.length;
  for (;;) {
    const element = elementOf(schema);
    const holder = element.path.concat('properties');
    const name = path[depth + holder.length];
    if (typeof name !== 'string' || holder.some((step, index) => step !== path[depth + index])) break;
    const inner = getMapping(element.schema, 'properties', name);
    if (!inner) break;
    schema = inner;
    names.push(name);
    depth += holder.length + 1;
  }
  return { ...root, path: path.slice(0, depth), value: schema, names, schema };
}

const HEAVIEST_COUNT = 8;
const SMALLEST_SHARE = 0.01;
/** A field gives way to its own fields if the heaviest of them is this much of the object, or of the field. */
const TELLING_SHARE_OF_OBJECT = 0.1;
const TELLING_SHARE_OF_FIELD = 0.8;

/**
 * A few fields that do not overlap, each as deep as still tells where the bytes are: down to a known type, or to where
 * they scatter.
 */
export const heaviestFields = memoize((object: Mapping): Field[] => {
  const minBytes = object.bytes * SMALLEST_SHARE;
  const found: Field[] = [];
  const visit = (field: Field): void => {
    const inner = typeNameOf(field) === undefined ? fieldsIn(field, minBytes) : [];
    const isWrapper = field.names.length <= 1 && inner.length > 0;
    const tellingBytes = Math.min(object.bytes * TELLING_SHARE_OF_OBJECT, field.value.bytes * TELLING_SHARE_OF_FIELD);
    if (isWrapper || (inner[0]?.value.bytes ?? 0) >= tellingBytes) inner.forEach(visit);
    else found.push(field);
  };
  topFields(object, minBytes).forEach(visit);
  return heaviestFirst(found).slice(0, HEAVIEST_COUNT);
});
