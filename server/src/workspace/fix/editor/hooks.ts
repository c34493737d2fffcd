import { isManifestObject } from '../../../sources/manifests/read';
import { reportsIn, type EditorHooks } from '../../editor/hooks';

export const fixHooks: EditorHooks = {
  async actions(snapshot, range) {
    const hasManifests = snapshot.analysis.reports.some(
      ({ object }) => isManifestObject(object) && object.origin.extent.file === snapshot.file,
    );
    return hasManifests
      ? (await import('./actions')).actionsAt(
          snapshot,
          range,
          reportsIn(snapshot, range).find(({ forecast }) => !forecast),
        )
      : [];
  },
};
