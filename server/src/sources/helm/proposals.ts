/** A chart's fixes, as the light bulb and the command line get them. */
import { dirname } from 'node:path';
import type { Proposal, Site } from '../../workspace/fix/project-fix';
import { fitChart } from './fit';

export async function fitProposals({ project, file }: Site): Promise<Proposal[]> {
  return [
    {
      title: "Fit the chart's CRDs",
      cost: 'shortens descriptions',
      async plan() {
        const { changes, summary } = await fitChart(project, dirname(file));
        return { changes, summary: [summary] };
      },
    },
  ];
}
