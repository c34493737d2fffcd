import { setIn } from '../../../core/model/access';
import type { Mapping } from '../../../core/model/value';
import type { ManifestObject } from '../../../core/yaml/objects';
import { rewrite } from '../../../core/yaml/write/rewrite';
import type { Project } from '../../../workspace/project';
import type { FileChange } from '../../../workspace/editor/hooks';

/** As it is in the file, without what Argo CD adds to it. */
export function writtenValue({ placed }: ManifestObject): Mapping {
  return placed.node.value as Mapping;
}

export function changeTo(
  project: Project,
  { origin, document, pathInDocument }: ManifestObject,
  value: Mapping,
): FileChange {
  const { file } = origin.extent;
  return {
    file,
    edits: rewrite(
      project.files.yaml(file),
      document,
      setIn(document.tree!.root.value as Mapping, pathInDocument, value),
    ),
  };
}
