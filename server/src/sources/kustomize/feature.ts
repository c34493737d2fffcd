import type { Feature } from '../../workspace/feature';
import { GENERATOR_FIXES } from './fixes';
import { isKustomization, usersOf } from './locate';
import { KUSTOMIZE_SETTING } from './settings';

export const kustomize: Feature = {
  title: 'Kustomize',
  settings: [KUSTOMIZE_SETTING],
  fixes: GENERATOR_FIXES,
  source: {
    kind: 'kustomize',

    async find(project, selection) {
      const users = usersOf(project, selection.files);
      if (users.size === 0 && !selection.files.some(isKustomization)) return undefined;
      return (await import('./analyse')).findKustomizations(project, selection, users);
    },

    render: async (project, inputs, task) => (await import('./analyse')).renderDelivery(project, inputs, task),
    reachOf: async (project, inputs) => ({
      paths: (await import('./reach')).kustomizedFiles(project, inputs),
      covers: () => true,
    }),
    judge: async (project, object, options) => (await import('./analyse')).judgeBuilt(project, object, options),

    needsRendering: (project, file) => isKustomization(file) || usersOf(project, [file]).size > 0,

    async analyseOpenFile(project, file, task) {
      const kustomization = isKustomization(file) ? file : usersOf(project, [file]).get(file);
      return kustomization === undefined
        ? undefined
        : (await import('./analyse')).analyseOpenPart(project, kustomization, file, task);
    },
  },
};
