import { isManifestObject } from '../../../sources/manifests/analyse';
import { reportsIn, type Feature } from '../../editor/feature';

export const fixFeature: Feature = {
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
