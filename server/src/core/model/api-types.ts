/** The types of Kubernetes' API, by their fields. */
import { API_FIELDS } from './api-fields';
import { groupBy } from './group-by';
import { memoize } from './memoize';

export interface ApiType {
  readonly name: string;
  /** Where `kubectl explain` documents it. */
  readonly explain: string;
  /** Of all releases, each with the key of its type where that has fields of its own. */
  readonly fields: ReadonlyMap<string, string | undefined>;
  /** Those that every release has. */
  readonly lasting: readonly string[];
}

export interface ApiTypes {
  readonly byKey: ReadonlyMap<string, ApiType>;
  readonly byName: ReadonlyMap<string, readonly ApiType[]>;
  /** By the last of their lasting fields, since the first are often `kind` or `name`. */
  readonly byField: ReadonlyMap<string | undefined, readonly ApiType[]>;
}

const TABLE = { text: API_FIELDS };

const read = memoize(({ text }: typeof TABLE): ApiTypes => {
  const rows = text.trim().split(/\n(?! )/);
  const byKey = new Map(
    rows.map((row): [string, ApiType] => {
      const [key = '', explain = '', ...written] = row.split(/\s+/);
      const fields = written.map((field) => field.split(':'));
      return [
        key,
        {
          name: key.replace(/#.*/, ''),
          explain,
          fields: new Map(fields.map(([name = '', type]) => [name.replace('?', ''), type])),
          lasting: fields.flatMap(([name = '']) => (name.endsWith('?') ? [] : name)),
        },
      ];
    }),
  );
  return {
    byKey,
    byName: groupBy(byKey.values(), ({ name }) => name),
    byField: groupBy(byKey.values(), ({ lasting }) => lasting.at(-1)),
  };
});

export function apiTypes(): ApiTypes {
  return read(TABLE);
}
