/** Kubernetes types that CRDs embed, recognised by their fields, so that it works whatever generated the file. */
import { child, getMapping, getString } from './access';
import { SHAPES, type Shape } from './known-shapes';
import { memoize } from './memoize';
import { elementOf } from './schema';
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

/** Types that are only `metadata` and a `spec` of another known type. Authors often write their own, so no field counts as Kubernetes' for being in one. */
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

const candidatesOf = memoize((shapes: readonly Shape[]): Candidate[] =>
  shapes.map(({ fields, cue, ...rest }) => ({
    ...rest,
    required: fields.split('|')[0]!.match(/\w+/g)!,
    fields: new Set(fields.match(/\w+/g)),
    cue: [cue[0], new RegExp(cue[1], 'i')],
  })),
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

const typeWithProperties = memoize((properties: Mapping): KnownType | undefined => {
  const spec = getMapping(properties, 'spec');
  if (spec && properties.keys.every((key) => WRAPPER_FIELDS.has(key))) return WRAPPERS[knownTypeOf(spec)?.name ?? ''];
  for (const candidate of candidatesOf(SHAPES)) {
    const type = matchOf(candidate, properties);
    if (type) return type;
  }
  return undefined;
});

/** The type of this schema, or of the elements of this list or map. */
export function knownTypeOf(schema: Mapping): KnownType | undefined {
  const properties = getMapping(elementOf(schema).schema, 'properties');
  return properties && typeWithProperties(properties);
}
