/** Changes to an object that is written in YAML or JSON. */
import { getMapping, setIn } from '../../core/model/access';
import { EMPTY_MAPPING } from '../../core/model/build';
import type { Mapping } from '../../core/model/value';
import type { ManifestObject } from '../../core/yaml/objects';
import { rewrite } from '../../core/yaml/write/rewrite';
import type { Project } from '../project';
import type { FileChange } from './offer';

/** As it is in the file, without what a deploying tool adds to it. */
export function writtenValue({ placed }: ManifestObject): Mapping {
  return getMapping(placed.node.value) ?? EMPTY_MAPPING;
}

/** Throws a `RewriteError`. */
export function changeTo(project: Project, object: ManifestObject, value: Mapping): FileChange {
  const { origin, document, pathInDocument } = object;
  const { file } = origin.extent;
  const root = setIn(getMapping(document.tree?.root.value) ?? EMPTY_MAPPING, pathInDocument, value);
  return { file, edits: rewrite(project.files.yaml(file), document, root) };
}
