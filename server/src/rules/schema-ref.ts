import { child } from '../core/model/access';
import { memoize } from '../core/model/memoize';
import type { Path } from '../core/model/path';
import { schemasOf, subschemasOf } from '../core/model/schema';
import type { Mapping } from '../core/model/value';
import type { Code } from './code';
import { finding, type Finding } from './finding';
import type { Rule, Subject } from './subject';
import { relatedAt } from './wording';

export const SCHEMA_REF: Code = {
  name: 'schema-ref',
  type: 'refusal',
  severity: 'error',
  summary: 'A CRD uses `$ref` or `definitions`',
  fixes: ['resolve-refs'],
  canBeSilenced: true,
};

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

function check(subject: Subject): Finding[] {
  const { value, origin } = subject.object;
  const [first, ...others] = schemasOf(value).flatMap(({ path, schema }) =>
    referencesIn(schema).map((below) => [...path, ...below]),
  );
  if (!first) return [];
  const message =
    `The API server refuses "$ref" and "definitions" in a CRD's schema: ` +
    `it would say "${first.at(-1)} is not supported". YAML anchors share a definition in the file instead.`;
  const related = others.flatMap((path) => relatedAt(subject, path, `Another "${path.at(-1)}"`));
  return [finding(SCHEMA_REF, { message, location: origin.locate(first)[0] ?? origin.headline, related })];
}

export const schemaRef: Rule = { codes: [SCHEMA_REF], check };
