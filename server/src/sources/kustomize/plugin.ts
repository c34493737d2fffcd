import type { Plugin } from '../../workspace/plugin';
import { isKustomization, usersOf } from './locate';

/** It names no `source`: even where kustomizations are not built, their patches are no manifests. */
export const kustomizePlugin: Plugin = {
  async analyseFiles(project, selection, task) {
    const users = usersOf(selection.files);
    if (users.size === 0 && !selection.files.some(isKustomization)) return undefined;
    return (await import('./analyse')).analyseKustomizations(project, selection, users, task);
  },

  async analyseOpenFile(project, file, task) {
    const kustomization = isKustomization(file) ? file : usersOf([file]).get(file);
    return kustomization === undefined
      ? undefined
      : (await import('./analyse')).analyseOpenPart(project, kustomization, file, task);
  },
};
