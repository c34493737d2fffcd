import { isManifestObject } from '../../host/manifests';
import { reportsIn, type Feature } from '../feature';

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
