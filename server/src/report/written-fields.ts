/** Where the fields of a manifest stand in its text. Offsets are in the file. */
import { fieldAt, type Field } from '../core/measure/fields';
import { isCrd } from '../core/model/identity';
import type { Path } from '../core/model/path';
import type { Span } from '../core/text/location';
import { headOf, pathAt, placeEntry, type Placed } from '../core/yaml/navigate';
import type { ManifestObject } from '../core/yaml/objects';
import { currentOffset } from '../core/yaml/origin';
import { heavyBytes } from './field-facts';

export interface WrittenField {
  readonly field: Field;
  /** After its colon or dash. */
  readonly headEnd: number;
}

/** The heavy fields whose key or dash is in `span`. */
export function writtenFields({ value, document, placed }: ManifestObject, span: Span): WrittenField[] {
  const minBytes = heavyBytes(value);
  const found: WrittenField[] = [];
  const visit = (parent: Placed, path: Path): void =>
    parent.node.entries.forEach((entry, index) => {
      if (entry.node.value.bytes < minBytes || entry.merges) return;
      const inner = placeEntry(parent, entry);
      const headEnd = currentOffset(document, parent.start + entry.start + entry.headLength);
      if (headEnd > span.end || currentOffset(document, inner.start + inner.node.length) < span.start) return;
      const innerPath = [...path, entry.key ?? index];
      const field = headEnd >= span.start ? fieldAt(value, innerPath) : undefined;
      // In a schema, `properties` and `items` only repeat the size of the field that they belong to.
      const isOwnField = field?.path.length === innerPath.length && field.value === entry.node.value;
      // The top of a CRD wraps each schema in `versions` and `schema`, which would repeat its size too.
      const isWrapper = isCrd(value) && field?.schema === undefined && innerPath.length > 1 && innerPath[0] === 'spec';
      if (isOwnField && !isWrapper) found.push({ field, headEnd });
      visit(inner, innerPath);
    });
  visit(placed, []);
  return found;
}

/** The field whose key, or a keyword of whose schema, is at `offset`. Nothing while the text does not parse. */
export function fieldWithKeyAt(
  { value, document, placed, stale }: ManifestObject,
  offset: number,
): { field: Field; key: Span } | undefined {
  const { path, placed: reached } = pathAt(placed, offset - document.start);
  const head = headOf(reached);
  const key = { start: document.start + head.start, end: document.start + head.end };
  return stale || path.length === 0 || offset > key.end ? undefined : { field: fieldAt(value, path), key };
}
