import { execFileSync } from 'node:child_process';
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { createWorkspace } from '../../../server/src/index';
import { folderWith, writeTree, type Tree } from '../../support/cli';
import { yamlOf } from '../../support/repository';

export const git = (cwd: string, ...args: string[]) =>
  execFileSync(
    'git',
    ['-c', 'user.name=test', '-c', 'user.email=test@example.com', '-c', 'commit.gpgsign=false', ...args],
    { cwd, encoding: 'utf8' },
  );

/** `null` deletes a file. */
type Changes = Record<string, Tree[string] | null>;

/** A commit for each set of changes but the last, which is left in the work tree. */
export function history(...steps: Changes[]) {
  const folder = folderWith();
  git(folder, 'init', '-q');
  for (const [index, changes] of steps.entries()) {
    for (const [name, content] of Object.entries(changes)) {
      if (content === null) rmSync(join(folder, name));
      else writeTree(folder, { [name]: content });
    }
    if (index === steps.length - 1) break;
    git(folder, 'add', '.');
    git(folder, 'commit', '-qm', `Step ${index}`);
  }
  return folder;
}

export const sinceHead = (folder: string) =>
  createWorkspace({ folders: [folder], trusted: true }).checkInDetail({
    paths: [folder],
    base: 'HEAD',
    failsOnNew: true,
  });

export const application = (options: string[]) => ({
  '.kubefit.yaml': 'argocd: {repositories: {"https://example.com/ferries.git": .}}\n',
  'app.yaml': yamlOf({
    apiVersion: 'argoproj.io/v1alpha1',
    kind: 'Application',
    metadata: { name: 'ferries' },
    spec: {
      source: { repoURL: 'https://example.com/ferries.git', path: 'deploy' },
      destination: { namespace: 'default' },
      syncPolicy: { syncOptions: options },
    },
  }),
});
