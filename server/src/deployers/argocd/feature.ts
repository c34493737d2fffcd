import type { Feature } from '../../workspace/feature';
import * as codes from './codes';
import { argocdHooks } from './editor/hooks';
import { ARGOCD_FIXES } from './fixes/all';
import { definesApplications, isArgocdConfig, mayDefineApplications } from './kinds';
import { ARGOCD_SETTING } from './settings';
import { applyModeOf, ownSyncOptions } from './sync';

export const argocd: Feature = {
  title: 'Argo CD',
  settings: [ARGOCD_SETTING],
  codes: Object.values(codes),
  deployer: {
    declarations: {
      mayBeIn: mayDefineApplications,
      includes: definesApplications,
      follow: async (project, declaration, { file }) =>
        (await import('./deliveries')).ordersOf(project, declaration, file),
    },
    infer(_, { value }) {
      const mode = applyModeOf([], ownSyncOptions(value));
      return mode === 'client-side' ? undefined : { apply: [mode], source: 'its own Argo CD sync option' };
    },
  },
  async review(project, analysis, task, openFile) {
    if (!analysis.reports.some(({ object: { value } }) => definesApplications(value) || isArgocdConfig(value)))
      return analysis;
    return (await import('./review')).review(project, analysis, task, openFile);
  },
  fixes: ARGOCD_FIXES,
  editor: [argocdHooks],
};
