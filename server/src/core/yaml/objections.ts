/** What kubectl has against a document that it could parse. No message quotes a value. */
import { child, get, getEntries, getMapping, getString } from '../model/access';
import type { Path } from '../model/path';
import type { Value } from '../model/value';
import { isList, keyLike } from './intent';

export interface Objection {
  /** From the object. */
  readonly path: Path;
  readonly message: string;
}

const TEXT_FIELDS = ['name', 'generateName', 'namespace', 'resourceVersion', 'uid'];

function refused(path: Path, because: string): Objection {
  return { path, message: `kubectl refuses this object: ${because}` };
}

function isText(value: Value | undefined): boolean {
  return value === undefined || value.kind === 'string' || value.kind === 'null';
}

/** Where the labels or annotations hold something other than text. */
function nonTextIn(value: Value, field: string): Path | undefined {
  const map = get(value, 'metadata', field);
  if (!map || map.kind === 'null') return undefined;
  if (map.kind !== 'mapping') return ['metadata', field];
  const key = getEntries(map).find(([, item]) => !isText(item))?.[0];
  return key === undefined ? undefined : ['metadata', field, key];
}

function missingType(value: Value): Objection | undefined {
  const missing = ['apiVersion', 'kind'].filter((key) => !getString(value, key));
  if (missing.length === 0) return undefined;
  const written = missing.map((key) => keyLike(value, key)).find((key) => key !== undefined);
  const hint = written === undefined || missing.includes(written) ? '' : ' Check the spelling of this key.';
  return refused(written === undefined ? [] : [written], `it has no ${missing.join(' and no ')}.${hint}`);
}

/** After one of these there is nothing to measure. */
export function whyNoObject(value: Value): Objection | undefined {
  if (value.kind === 'sequence') {
    const advice = 'Give each object a document of its own, or make them the items of a List.';
    return { path: [], message: `kubectl expects a Kubernetes object here, and this is an array. ${advice}` };
  }
  if (value.kind !== 'mapping')
    return { path: [], message: 'kubectl expects a Kubernetes object here, and this is not a mapping.' };
  const typeless = missingType(value);
  if (typeless) return typeless;
  const annotation = nonTextIn(value, 'annotations');
  if (annotation) return refused(annotation, 'every annotation must be a string. Quote numbers and booleans.');
  if ((child(value, 'metadata')?.kind ?? 'null') !== 'null' && !getMapping(value, 'metadata'))
    return refused(['metadata'], 'its metadata is not a mapping.');
  if (isList(value)) return { path: [], message: 'kubectl does not take a List inside a List.' };
  if (getString(value, 'kind') === 'List') return refused([], 'a List must have a list of items.');
  return undefined;
}

/** kubectl decodes the metadata of every kind into one Go type, before it asks the cluster. */
export function wrongTypeInMetadata(value: Value): Objection | undefined {
  const field = TEXT_FIELDS.find((key) => !isText(get(value, 'metadata', key)));
  if (field) return refused(['metadata', field], `its ${field} must be a string. Quote numbers and booleans.`);
  const label = nonTextIn(value, 'labels');
  if (label) return refused(label, 'every label must be a string. Quote numbers and booleans.');
  const list = ['finalizers', 'ownerReferences'].find(
    (key) => !['null', 'sequence'].includes(get(value, 'metadata', key)?.kind ?? 'null'),
  );
  return list === undefined ? undefined : refused(['metadata', list], `its ${list} must be a list.`);
}

export function missingName(value: Value): Objection {
  const written = keyLike(value, 'metadata');
  if (written === undefined) return refused([], 'it has no metadata, and so no name.');
  if (written !== 'metadata') return refused([written], 'it has no metadata. Check the spelling of this key.');
  const inside = keyLike(child(value, 'metadata'), 'name');
  if (inside === 'name') return refused(['metadata', 'name'], 'its name is empty.');
  if (inside) return refused(['metadata', inside], 'it has no name. Check the spelling of this key.');
  const beside = keyLike(value, 'name');
  return beside === undefined
    ? refused(['metadata'], 'it has no name.')
    : refused([beside], 'its name is not inside its metadata. Indent it with ordinary spaces.');
}
