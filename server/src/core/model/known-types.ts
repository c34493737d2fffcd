/** Kubernetes types that CRDs embed, recognised by their fields, so that it works whatever generated the file. */
import { child, getMapping, getString } from './access';
import { apiTypes, type ApiType } from './api-types';
import { record } from './build';
import { SHAPES, type Shape } from './known-shapes';
import { memoize } from './memoize';
import { elementOf, withoutDescriptions } from './schema';
import type { Mapping } from './value';

export interface KnownType {
  readonly name: string;
  /** Where `kubectl explain` documents it. */
  readonly explain: string;
  readonly isMajor: boolean;
  /** Its own fields. A schema may have others: those of a struct that inlines it. */
  readonly fields: ReadonlySet<string>;
  /** It has the type's fields but not its words, so the text may be that of an author who copied it. */
  readonly isReworded?: boolean;
}

interface Candidate extends KnownType {
  readonly required: readonly string[];
  readonly cue: Shape['cue'];
}

function wrapper(name: string, explain: string): KnownType {
  return { name, explain, isMajor: true, fields: new Set() };
}

/**
 * Types that are only `metadata` and a `spec` of another known type. Authors often write their own, so no
 * field counts as Kubernetes' for being in one.
 */
const WRAPPERS: Readonly<Record<string, KnownType>> = {
  PodSpec: wrapper('PodTemplateSpec', 'podtemplate.template'),
  JobSpec: wrapper('JobTemplateSpec', 'cronjob.spec.jobTemplate'),
  PersistentVolumeClaimSpec: wrapper('PersistentVolumeClaim', 'persistentvolumeclaim'),
};
const WRAPPER_FIELDS = new Set(['apiVersion', 'kind', 'metadata', 'spec', 'status']);
/** Fewer fields than this say nothing about a type that has no descriptions. */
const TELLING_FIELD_COUNT = 4;
/** How many of its fields a major type may have that no release is known to have had. */
const STRANGE_SHARE = 1 / 4;
const STRANGE_SHARE_IF_REWORDED = 1 / 16;

/**
 * Without a cue, a type is told by so many fields of its own and so many at all depths; or, where it has no others, by
 * so many outside the types with a cue, which an author may well have put together in the same way.
 */
const TELLING_SHAPE = { own: 4, inAll: 8, uncued: 6 };
const CUED = new Set(SHAPES.map(({ name }) => name));

const candidatesOf = memoize((shapes: readonly Shape[]): Candidate[] =>
  shapes.map(({ fields, cue, ...rest }) => {
    const required = fields.split(' ');
    const versions = (apiTypes().byName.get(rest.name) ?? []).filter((type) =>
      required.every((name) => type.fields.has(name)),
    );
    const all = new Set([...required, ...versions.flatMap((type) => [...type.fields.keys()])]);
    return { ...rest, required, fields: all, cue: [cue[0], new RegExp(cue[1], 'i')] };
  }),
);

function matchOf(candidate: Candidate, properties: Mapping): KnownType | undefined {
  const { required, fields, cue, isMajor } = candidate;
  if (!required.every((field) => child(properties, field))) return undefined;
  const cueText = getString(properties, cue[0], 'description');
  if (cueText !== undefined && cue[1].test(cueText.slice(0, 200).replaceAll('\n', ' '))) return candidate;
  const strangeShare = properties.keys.filter((key) => !fields.has(key)).length / properties.keys.length;
  if (cueText !== undefined)
    return isMajor && strangeShare <= STRANGE_SHARE_IF_REWORDED ? { ...candidate, isReworded: true } : undefined;
  return (isMajor ? strangeShare <= STRANGE_SHARE : strangeShare === 0 && required.length >= TELLING_FIELD_COUNT)
    ? candidate
    : undefined;
}

function propertiesOf(schema: Mapping | undefined): Mapping | undefined {
  return schema && getMapping(elementOf(schema).schema, 'properties');
}

/** How many fields at all depths are those of the type; minus infinity where one is lacking, or has another shape. */
function fieldsOfType(type: ApiType, properties: Mapping, entersCued: boolean): number {
  if (!type.lasting.every((name) => child(properties, name))) return -Infinity;
  const counts = properties.keys
    .filter((name) => type.fields.has(name))
    .map((name) => {
      const inner = apiTypes().byKey.get(type.fields.get(name) ?? '');
      // controller-gen writes little or nothing of an object's metadata.
      if (!inner || inner.name === 'ObjectMeta' || (!entersCued && CUED.has(inner.name))) return 1;
      const below = propertiesOf(getMapping(properties, name));
      // All that lies in a type's field counts as Kubernetes', so a struct with much else in it is another type.
      const strangers = below?.keys.filter((key) => !inner.fields.has(key)) ?? [];
      if (!below || strangers.length > STRANGE_SHARE * below.keys.length) return -Infinity;
      return 1 + fieldsOfType(inner, below, entersCued);
    });
  return counts.reduce((sum, count) => sum + count, 0);
}

/** Whether any type inside has shown by its words that it is Kubernetes' own. */
function holdsCertainType(properties: Mapping): boolean {
  return properties.keys.some((name) => {
    const below = propertiesOf(getMapping(properties, name));
    const type = below && typeWithProperties(below);
    return type ? !type.isReworded : below !== undefined && holdsCertainType(below);
  });
}

const apiTypeOf = memoize((properties: Mapping): ApiType | undefined => {
  const isTelling = (type: ApiType): boolean => {
    const inAll = CUED.has(type.name) ? 0 : fieldsOfType(type, properties, true);
    if (inAll <= 0) return false;
    const own = properties.keys.filter((name) => type.fields.has(name)).length;
    if (own >= TELLING_SHAPE.own) return inAll >= TELLING_SHAPE.inAll;
    return own === properties.keys.length && fieldsOfType(type, properties, false) >= TELLING_SHAPE.uncued;
  };
  return [...new Set(properties.keys.flatMap((name) => apiTypes().byField.get(name) ?? []))].find(isTelling);
});

/** Any other type of the API, by the names of its fields at every depth. */
function typeByShape(properties: Mapping): KnownType | undefined {
  // Typing in a description leaves the structure, and so the answer, as it was.
  const type = apiTypeOf(propertiesOf(withoutDescriptions(record({ properties }))) ?? properties);
  if (!type) return undefined;
  const { name, explain, fields } = type;
  return { name, explain, isMajor: false, fields: new Set(fields.keys()), isReworded: !holdsCertainType(properties) };
}

const typeWithProperties = memoize((properties: Mapping): KnownType | undefined => {
  const spec = getMapping(properties, 'spec');
  if (spec && properties.keys.every((key) => WRAPPER_FIELDS.has(key))) {
    // The top of every CRD looks like this too.
    const inner = knownTypeOf(spec);
    return inner && (WRAPPERS[inner.name] ?? typeByShape(properties));
  }
  for (const candidate of candidatesOf(SHAPES)) {
    const type = matchOf(candidate, properties);
    if (type) return type;
  }
  return typeByShape(properties);
});

/** The type of this schema, or of the elements of this list or map. */
export function knownTypeOf(schema: Mapping): KnownType | undefined {
  const properties = propertiesOf(schema);
  return properties && typeWithProperties(properties);
}
