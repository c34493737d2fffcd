/** Dropping the descriptions below a field, or all that came with Kubernetes' types. */
import { getMapping, setIn } from '../core/model/access';
import { knownTypeOf } from '../core/model/known-types';
import { memoize } from '../core/model/memoize';
import type { Path } from '../core/model/path';
import { mapSubschemas, schemasOf, withoutDescriptions } from '../core/model/schema';
import type { Mapping } from '../core/model/value';
import { borrowedIn } from './authorship';
import { descriptionOf, joinPointer, referenceLink, splitPointer, withDescription } from './description';

/** `after` with a link to the reference, where the text that went was that of a known type and longer than the link. */
function linked(before: Mapping, after: Mapping): Mapping {
  const type = knownTypeOf(before);
  if (!type || after === before) return after;
  const withLink = withDescription(after, joinPointer(splitPointer(descriptionOf(after)).body, referenceLink(type)));
  return withLink.bytes < before.bytes ? withLink : after;
}

export const compactifySchema = memoize(
  (schema: Mapping): Mapping =>
    linked(
      schema,
      mapSubschemas(schema, (inner) => withoutDescriptions(inner)),
    ),
);

/** `paths` lead from the top of the CRD to schemas. One that leads nowhere is passed over. */
export function compactify(crd: Mapping, paths: readonly Path[]): Mapping {
  // Inner fields first, so that no link is left below an outer one.
  return paths
    .toSorted((a, b) => b.length - a.length)
    .reduce((result, path) => {
      const schema = getMapping(result, ...path);
      return schema ? setIn(result, path, compactifySchema(schema)) : result;
    }, crd);
}

const withoutBorrowedText = memoize(
  (schema: Mapping): Mapping =>
    mapSubschemas(schema, (inner, path) => {
      const borrowed = borrowedIn(schema, path, inner);
      if (borrowed === 'all' || borrowed === 'likely') return withoutDescriptions(inner);
      const stripped = withoutBorrowedText(inner);
      if (borrowed === 'description' && (knownTypeOf(schema) || !knownTypeOf(inner)))
        return withDescription(stripped, '');
      return path[0] === 'properties' ? linked(inner, stripped) : stripped;
    }),
);

/** The author's text stays, also that of fields beside an inlined type. So do the few words on `apiVersion` and `kind` at the top. */
export const compactifyEmbedded = memoize(
  (crd: Mapping): Mapping =>
    schemasOf(crd).reduce(
      (result, { path, schema }) =>
        setIn(
          result,
          path,
          mapSubschemas(schema, (inner) => linked(inner, withoutBorrowedText(inner))),
        ),
      crd,
    ),
);
