/** The fixes for a chart's release. */
import { basename } from 'node:path';
import { TOO_LARGE } from '../../fixes/fix';
import type { ProjectFix, Proposal, Site } from '../../workspace/fix/project-fix';
import { RELEASE_TOO_LARGE } from './codes';
import { chartFileOf, chartsAmong } from './locate';
import type * as Proposals from './proposals';

function chartFix(
  fix: Pick<ProjectFix, 'name' | 'loss' | 'flag'>,
  propose: (proposals: typeof Proposals, site: Site) => Promise<Proposal[]>,
): ProjectFix {
  return {
    ...fix,
    answers: TOO_LARGE,
    failure: RELEASE_TOO_LARGE,
    filesAmong: (files) => chartsAmong(files).map(chartFileOf),
    async propose(site) {
      const isWanted = site.asked
        ? site.only === undefined
        : site.analysis.releases.some(({ level }) => level !== 'ok');
      return isWanted && basename(site.file) === 'Chart.yaml' ? propose(await import('./proposals'), site) : [];
    },
  };
}

export const CHART_FIXES: readonly ProjectFix[] = [
  chartFix({ name: 'fit', loss: 'text' }, (proposals, site) => proposals.fitProposals(site)),
];
