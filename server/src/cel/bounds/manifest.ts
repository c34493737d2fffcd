/** Bounds as keywords in the file that a CRD is written in, be it a manifest, a kustomization's resource or a template. */
import { get, getString, setIn } from '../../core/model/access';
import { numberValue } from '../../core/model/build';
import { identityOf, isCrd } from '../../core/model/identity';
import type { SourceObject } from '../../core/model/source';
import type { Mapping } from '../../core/model/value';
import { rewriteObjects } from '../../fixes/file';
import { Declined } from '../../fixes/outcome';
import { spareTags } from '../../sources/helm/model/mask';
import type { FileChange } from '../../workspace/fix/offer';
import { sourceOf } from '../../workspace/fix/source';
import type { Project } from '../../workspace/project';
import { fullPathOf } from './model';
import { describeBounds, type NewBound } from './plan';

/** Those of `bounds` that lie in `modelled`, set in `crd`. Undefined where that lacks one of their schemas. */
export function withBounds(crd: Mapping, bounds: readonly NewBound[], modelled = crd): Mapping | undefined {
  let bounded = crd;
  for (const { places, keyword, value } of bounds) {
    for (const place of places.filter((each) => each.crd === modelled)) {
      const schema = get(crd, ...fullPathOf(place));
      const bound = numberValue(value);
      if (
        !schema ||
        (get(schema, keyword) ?? bound) !== bound ||
        getString(schema, 'type') !== getString(place.schema, 'type')
      )
        return undefined;
      bounded = setIn(bounded, [...fullPathOf(place), keyword], bound);
    }
  }
  return bounded;
}

/** `modelled` is the CRD that the bounds were found for. Throws `Declined`. */
export function manifestChanges(
  project: Project,
  object: SourceObject,
  bounds: readonly NewBound[],
  modelled: Mapping,
): FileChange[] {
  const { file, range } = object.origin.extent;
  const source =
    project.files.stamp(file) === undefined ? undefined : sourceOf(project, file, project.files.yaml(file));
  const crds = source?.manifest.objects.filter(({ value }) => isCrd(value)) ?? [];
  const namesakes = crds.filter(({ value }) => identityOf(value).name === identityOf(object.value).name);
  const written =
    namesakes.findLast(({ origin }) => origin.extent.range.start.line <= range.start.line) ?? namesakes[0];
  const bounded = written && withBounds(written.value, bounds, modelled);
  // Another rendering of the same file has brought them.
  if (written && bounded === written.value) return [];
  const edits = source && written && bounded ? rewriteObjects(source.yaml, [[written, bounded]]) : [];
  if (edits.length === 0 || spareTags(edits, source?.masked?.tags ?? []).length < edits.length) {
    const all = describeBounds(bounds, Infinity);
    throw new Declined(
      `A template, patch or archive makes this schema, so kubefit cannot edit it. The rules would fit with ${all}.`,
    );
  }
  return [{ file, edits }];
}
