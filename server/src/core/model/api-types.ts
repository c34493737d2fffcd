/** The types of Kubernetes' API, by their fields. Few are ever looked at, so a row is read when it is first needed. */
import { API_FIELDS } from './api-fields';
import { groupBy } from './group-by';
import { memoize } from './memoize';

const fieldsOf = memoize(({ written }: ApiType) => {
  const fields = written.split(/\s+/).map((field) => field.split(':'));
  return {
    all: new Map(fields.map(([name = '', type]) => [name.replace('?', ''), type])),
    lasting: fields.flatMap(([name = '']) => (name.endsWith('?') ? [] : name)),
  };
});

export class ApiType {
  constructor(
    readonly name: string,
    /** Where `kubectl explain` documents it. */
    readonly explain: string,
    readonly written: string,
  ) {}

  /** Of all releases, each with the key of its type where that has fields of its own. */
  get fields(): ReadonlyMap<string, string | undefined> {
    return fieldsOf(this).all;
  }

  /** Those that every release has. */
  get lasting(): readonly string[] {
    return fieldsOf(this).lasting;
  }
}

export interface ApiTypes {
  readonly byKey: ReadonlyMap<string, ApiType>;
  readonly byName: ReadonlyMap<string, readonly ApiType[]>;
  /** By the last of their lasting fields, since the first are often `kind` or `name`. */
  readonly byField: ReadonlyMap<string | undefined, readonly ApiType[]>;
}

const TABLE = { text: API_FIELDS };
const ROW = /^((\w+)\S*) (\S+)\s+(.*(?:\n .*)*)/gm;
const LAST_LASTING = /^(?:.*\s)?(\w+)(?=[:\s]|$)/s;

const read = memoize(({ text }: typeof TABLE): ApiTypes => {
  const byKey = new Map<string, ApiType>();
  for (const row of text.matchAll(ROW)) byKey.set(row[1] ?? '', new ApiType(row[2] ?? '', row[3] ?? '', row[4] ?? ''));
  return {
    byKey,
    byName: groupBy(byKey.values(), ({ name }) => name),
    byField: groupBy(byKey.values(), ({ written }) => LAST_LASTING.exec(written)?.[1]),
  };
});

export function apiTypes(): ApiTypes {
  return read(TABLE);
}
