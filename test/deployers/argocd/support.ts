import { folderWith, kubefit, type RunOptions, type Tree } from '../../support/cli';

/** `kubefit argocd COMMAND --format json` in a new folder, with the exit status and the diagnostics' codes beside its fields. */
export function argocd(command: string, files: Tree, args: string[] = [], options: RunOptions = {}) {
  const { status, json } = kubefit(['argocd', command, '--format', 'json', ...args], {
    cwd: folderWith(files),
    ...options,
  });
  return { ...json, status, codes: json.diagnostics?.map(({ code }) => code) };
}

export { withRenderers } from '../support';
