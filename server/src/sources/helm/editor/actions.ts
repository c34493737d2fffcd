import { describeSaving, isChartRelease } from '../model/release';
import { changesOnDisk } from '../changes';
import { savedChart } from '../open-file';
import { fitChart } from '../fit';
import { fitSavingOf, remediesOf } from '../release';
import type { Action, Resolution, Snapshot } from '../../../workspace/editor/hooks';

const OFFER = { kind: 'quickfix', codes: ['release-too-large', 'near-limit'] } as const;

/** They change files that are not on the screen, so each asks first. */
export async function releaseActions({ project, analysis }: Snapshot): Promise<Action[]> {
  const release = analysis.releases.find(isChartRelease);
  const rendered = release && (await savedChart(project, release.chart)).rendered;
  if (!rendered) return [];
  const actions = (await remediesOf(rendered)).map(
    (remedy): Action => ({
      ...OFFER,
      title: describeSaving(remedy),
      resolve: () => ({ changes: changesOnDisk(project, rendered, remedy.changes), confirm: remedy.consequence }),
    }),
  );
  const fit = async (): Promise<Resolution> => {
    const { changes, summary } = await fitChart(project, release.chart);
    return { changes, confirm: summary };
  };
  const saving = await fitSavingOf(rendered, release);
  return saving
    ? [...actions, { ...OFFER, title: describeSaving({ ...saving, cost: 'shortens descriptions' }), resolve: fit }]
    : actions;
}
