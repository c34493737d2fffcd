import type { Feature } from '../../workspace/feature';
import * as codes from './codes';
import { isFluxDeclaration, mayDeliver } from './kinds';
import { FLUX_SETTING } from './settings';

export const flux: Feature = {
  title: 'Flux',
  codes: Object.values(codes),
  settings: [FLUX_SETTING],
  deployer: {
    declarations: {
      mayBeIn: mayDeliver,
      includes: isFluxDeclaration,
      follow: async (project, declaration, context) =>
        (await import('./orders')).ordersOf(project, declaration, context),
    },
  },
  async review(project, analysis, task, openFile) {
    if (!analysis.reports.some(({ object }) => isFluxDeclaration(object.value))) return analysis;
    return (await import('./review')).review(project, analysis, task, openFile);
  },
};
