import type { SourceObject } from '../../core/model/source';
import { startOfFile } from '../../core/text/location';
import type { Report } from '../../rules/judge';
import { isGoObject } from '../../sources/go/model/object';

/** As what installs it sees it: for Go types, in the file that is generated from them. */
export function appliedObject({ object }: Report): SourceObject {
  const file = isGoObject(object) ? (object.crd.generatedFile ?? object.crd.plannedFile) : undefined;
  if (file === undefined) return object;
  return { ...object, source: 'manifest', origin: { ...object.origin, extent: startOfFile(file) } };
}
