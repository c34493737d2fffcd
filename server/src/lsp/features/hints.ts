import { writtenFields } from '../../engine/report/written-fields';
import { factsOf, shortLabel, type FieldFacts } from '../../engine/report/field-facts';
import { isManifestObject } from '../../host/manifests';
import { reportsIn, type Feature } from '../feature';

export const hintsFeature: Feature = {
  hints(snapshot, range) {
    const { text } = snapshot;
    const span = { start: text.offsetAt(range.start), end: text.offsetAt(range.end) };
    return reportsIn(snapshot, range).flatMap(({ object }) => {
      if (!isManifestObject(object)) return [];
      const mark = object.certainty === 'exact' ? '' : '~';
      const labelOf = (facts: FieldFacts): string => mark + shortLabel(facts) + (object.stale ? ' (stale)' : '');
      return writtenFields(object, span).map(({ field, headEnd }) => ({ position: text.positionAt(headEnd), label: labelOf(factsOf(object.value, field)) }));
    });
  },
};
