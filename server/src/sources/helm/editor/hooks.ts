import type { EditorHooks } from '../../../workspace/editor/hooks';

/** Only a `Chart.yaml` has a release. */
export const helmHooks: EditorHooks = {
  hints: async (snapshot) =>
    snapshot.analysis.releases.length > 0 ? (await import('./release')).releaseHints(snapshot) : [],
  hovers: async (snapshot, position) =>
    snapshot.analysis.releases.length > 0 ? (await import('./release')).releaseHovers(snapshot, position) : [],
};
