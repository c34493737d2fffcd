/** kubefit beside Flux's own Go packages. It runs only where upstream/build.mjs has built them. */
import { execFileSync } from 'node:child_process';
import { describe, expect, it } from 'vitest';
import { documents } from '../argocd/fleets';
import { deployed, useRenderers } from '../support';
import { SCENARIOS, kustomization } from './scenarios';

const ORACLE = process.env.KUBEFIT_FLUX_ORACLE;
const OWNER = { 'kustomize.toolkit.fluxcd.io/name': 'web', 'kustomize.toolkit.fluxcd.io/namespace': 'flux-system' };

describe.runIf(ORACLE)("Flux's own build", () => {
  it.each(Object.entries(SCENARIOS))('gives the same objects for %s', async (_, { files, spec }) => {
    useRenderers();
    const declaration = kustomization('web', spec);
    const { folder, ofKind } = await deployed({ ...files, 'flux.yaml': documents(declaration) });
    const input = JSON.stringify({ root: folder, kustomization: declaration });
    const built = JSON.parse(execFileSync(ORACLE!, { input, encoding: 'utf8' }));
    // The controller adds these, and not the package.
    for (const { metadata } of built) metadata.labels = { ...metadata.labels, ...OWNER };
    const comparable = (objects) =>
      objects
        .map(({ kind, metadata, data, spec }) => ({ kind, metadata, data, spec }))
        .sort((a, b) => a.metadata.name.localeCompare(b.metadata.name));
    const ours = ['ConfigMap', 'Pod', 'Timetable'].flatMap(ofKind).filter(({ by }) => by);
    expect(built.length).toBeGreaterThan(0);
    expect(comparable(ours)).toEqual(comparable(built));
  });
});
