import { child } from '../core/model/access';
import { memoize } from '../core/model/memoize';
import type { Path } from '../core/model/path';
import { schemasOf, subschemasOf } from '../core/model/schema';
import type { Mapping } from '../core/model/value';
import type { Rule } from './subject';
import { relatedAt } from './wording';

const MAX_PLACES = 20;
const KEYWORDS = ['definitions', '$ref'];
const NOWHERE: readonly Path[] = [];

function isUsed(schema: Mapping, keyword: string): boolean {
  const value = child(schema, keyword);
  return value?.kind === 'string' || (value?.kind === 'mapping' && value.keys.length > 0);
}

const referencesIn = memoize((schema: Mapping): readonly Path[] => {
  const own = KEYWORDS.filter((keyword) => isUsed(schema, keyword)).map((keyword): Path => [keyword]);
  const all = own.concat(
    subschemasOf(schema).flatMap(({ path, schema: inner }) => referencesIn(inner).map((below) => [...path, ...below])),
  );
  return all.length === 0 ? NOWHERE : all.slice(0, MAX_PLACES);
});

export const schemaRef: Rule = (subject) => {
  const { value, origin } = subject.object;
  const [first, ...others] = schemasOf(value).flatMap(({ path, schema }) =>
    referencesIn(schema).map((below) => [...path, ...below]),
  );
  if (!first) return [];
  const message = `The API server refuses "$ref" and "definitions" in a CRD's schema: it would say "${first.at(-1)} is not supported". YAML anchors share a definition in the file instead.`;
  const related = others.flatMap((path) => relatedAt(subject, path, `Another "${path.at(-1)}"`));
  return [
    { code: 'schema-ref', severity: 'error', message, location: origin.locate(first)[0] ?? origin.headline, related },
  ];
};
