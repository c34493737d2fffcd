/** The fixes worth offering for an object, with what each saves and loses. All of it is cached by value, so listing costs little. */
import type { FixSettings } from './settings';
import { duplicatesOf } from '../core/measure/duplicates';
import { fieldAt, heaviestFields, type Field } from '../core/measure/fields';
import { nearVersionsOf } from '../core/measure/repeats';
import { get } from '../core/model/access';
import { isCrd } from '../core/model/identity';
import { memoize } from '../core/model/memoize';
import { formatPath, type Path } from '../core/model/path';
import { elementOf } from '../core/model/schema';
import type { Mapping } from '../core/model/value';
import { formatBytes } from '../core/text/format';
import { compactify, compactifyEmbedded } from './compactify';
import { schemaPathsOf } from './field';
import { needsAndCanFit } from './fit/fit';
import { aimedBytes, targetOf, type Aim } from './fit/target';
import { compactJson, isConfigMap } from './json-data';
import { Declined } from './outcome';
import { makeSchemaless } from './schemaless';
import { serverFieldsIn, stripServerFields } from './server-fields';
import { shareVersions, storedBytesSaved } from './versions';

export interface Offer {
  readonly title: string;
  readonly settings: FixSettings;
}

/** A smaller saving is not worth a light bulb. */
const LEAST_SAVING = 256;
const HEAVY_FIELD_OFFERS = 2;

function unlessDeclined(offer: () => Offer[]): Offer[] {
  try {
    return offer();
  } catch (error) {
    if (error instanceof Declined) return [];
    throw error;
  }
}

function saving(what: string, saved: number, loss: string, settings: FixSettings): Offer[] {
  return saved < LEAST_SAVING ? [] : [{ title: `${what} (saves ${formatBytes(saved)}; ${loss})`, settings }];
}

function compactifyOffer(object: Mapping, { names, value, schema }: Field): Offer[] {
  const field = formatPath(names);
  const settings = { compactify: [field] };
  if (schema && names.length > 0)
    return unlessDeclined(() =>
      saving(
        `Compactify ${field}`,
        object.bytes - compactify(object, schemaPathsOf(object, field)).bytes,
        'drops the descriptions below it',
        settings,
      ),
    );
  const isData = isConfigMap(object) && names.length === 2 && names[0] === 'data';
  return isData
    ? saving(
        `Compactify ${field}`,
        value.bytes - (compactJson(value) ?? value).bytes,
        'drops only white space between JSON tokens',
        settings,
      )
    : [];
}

function schemalessOffer(crd: Mapping, { names, schema }: Field): Offer[] {
  const field = formatPath(names);
  const savedBytes = (): number => crd.bytes - makeSchemaless(crd, schemaPathsOf(crd, field)).bytes;
  return schema && names.length > 0
    ? unlessDeclined(() =>
        saving(`Make ${field} schemaless`, savedBytes(), 'loses its validation and defaults', { schemaless: [field] }),
      )
    : [];
}

/** The field at `path`, or for a plain one the field that holds it. */
function holderAt(object: Mapping, path: Path): Field {
  const field = fieldAt(object, path);
  return field.schema && field.names.length > 1 && !get(elementOf(field.schema).schema, 'properties')
    ? fieldAt(object, field.path.slice(0, -1))
    : field;
}

/** For the field under the cursor, at `path` in the object. */
export function offersAt(object: Mapping, path: Path): Offer[] {
  const field = holderAt(object, path);
  return [...compactifyOffer(object, field), ...schemalessOffer(object, field)];
}

export function fitOffer(object: Mapping, aim: Aim): Offer[] {
  const target = targetOf(object, aim);
  if (!needsAndCanFit(object, target)) return [];
  const loss = isCrd(object)
    ? "shortens descriptions, Kubernetes' before your own"
    : 'drops only white space between JSON tokens';
  return [
    {
      title: `Fit under ${target.name} (to at most ${formatBytes(aimedBytes(object, aim))}; ${loss})`,
      settings: { fit: true },
    },
  ];
}

export function embeddedOffer(object: Mapping): Offer[] {
  return saving(
    'Compactify every embedded Kubernetes type',
    object.bytes - compactifyEmbedded(object).bytes,
    'drops their descriptions, keeps your own',
    { compactifyEmbedded: true },
  );
}

/** For an object that is near or over a limit, where the cursor is on no field. */
export const offersForHeaviest = memoize((object: Mapping): Offer[] => {
  const heaviest = heaviestFields(object).slice(0, HEAVY_FIELD_OFFERS);
  return [
    ...heaviest.flatMap((field) => compactifyOffer(object, field)),
    ...heaviest.slice(0, 1).flatMap((field) => schemalessOffer(object, field)),
  ];
});

export const shareVersionsOffer = memoize((crd: Mapping): Offer[] => {
  if (!nearVersionsOf(crd)?.differOnlyInText) return [];
  const title = (): string =>
    `Make the versions identical (saves ${formatBytes(storedBytesSaved(crd, shareVersions(crd)))} in etcd; all get the preferred version's descriptions)`;
  return unlessDeclined(() => [{ title: title(), settings: { shareVersions: true } }]);
});

/** Generators write an empty `status` and `creationTimestamp`, which do not make an export. */
export function stripOffer(object: Mapping): Offer[] {
  const isExported = serverFieldsIn(object).some(
    (path) => path.at(-1) !== 'status' && path.at(-1) !== 'creationTimestamp',
  );
  const title = (): string =>
    `Remove server-written fields (saves ${formatBytes(object.bytes - stripServerFields(object).bytes)}; drops status, managedFields and the like)`;
  return isExported ? [{ title: title(), settings: { stripServerFields: true } }] : [];
}

export function hasRepeats(object: Mapping): boolean {
  return duplicatesOf(object).groups.length > 0;
}
