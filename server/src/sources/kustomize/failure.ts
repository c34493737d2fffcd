/** Why a kustomization is not built. */
import { basename, dirname } from 'node:path';
import type { ProgramError } from '../../host/program';
import { HOW_TO_ALLOW_FETCH, RenderError, quoteProgram } from '../rendering';
import type { Builder } from './program';
import { secretsOf } from './secrets';
import type { KustomizeTree } from './tree';

/** kustomize has no switch for this, so its inputs are looked through first. */
export function refuseToFetch({ remotes, kustomizations }: KustomizeTree): void {
  const [remote] = remotes;
  if (remote)
    throw new RenderError(
      `Not built, since kustomize would fetch ${remote.target.replace(/\/\/[^/@]*@/, '//')}. To let it, ${HOW_TO_ALLOW_FETCH}.`,
      { location: remote.location, reason: 'needs-fetch' },
    );
  for (const { file, yaml } of kustomizations)
    for (const { start, refusal } of yaml.documents) {
      if (!refusal) continue;
      const range = yaml.text.rangeOf({ start: start + refusal.offset, end: start + refusal.offset });
      throw new RenderError(`This kustomization cannot be read. ${refusal.message}`, { location: { file, range } });
    }
}

const NEEDS_PLUGIN = /--enable-helm|external plugins disabled|alpha-plugins|unable to find plugin root/;

function adviceFor(message: string, folder: string): string {
  if (NEEDS_PLUGIN.test(message))
    return 'kubefit runs no plugins. Build it yourself, and pipe the result to "kubefit check -".';
  return /is not in or below/.test(message)
    ? 'If that is meant, set kustomize.loadOutsideRoot in .kubefit.yaml.'
    : `Mend it until "kustomize build" works in ${basename(folder)}.`;
}

export function failureOf({ message, complaint }: ProgramError, tree: KustomizeTree, builder: Builder): RenderError {
  if (complaint === undefined)
    return new RenderError(
      `This kustomization is not measured: ${message} kustomize.timeoutSeconds in .kubefit.yaml sets the time limit.`,
      { isPassing: true },
    );
  // kustomize first tries every folder as a file, and reports that too.
  const cause = complaint.replace(
    /accumulating resources: accumulation err='accumulating resources from '[^']*': [^]*?(must resolve to a file|is a directory)': |recursed accumulation of path '[^']*': /g,
    '',
  );
  return new RenderError(
    `kustomize cannot build this: ${quoteProgram(cause || message, secretsOf(tree)).replace(/\.?$/, '.')} ${adviceFor(complaint, dirname(tree.file))}`,
    { isPassing: builder.permissions.allowFetch, reason: NEEDS_PLUGIN.test(complaint) ? 'plugin' : undefined },
  );
}
