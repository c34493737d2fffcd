/** The small repositories of ../shared/repos, each with the verdict that a cluster would give. */
import { rmSync } from 'node:fs';
import { pathToFileURL } from 'node:url';
import { expect, it, onTestFinished } from 'vitest';
import { describeWith, projectPath, sharedPath } from '../support/tools';
import { useRenderers } from './support';

describeWith(['shared', 'helm4', 'kustomize'], 'the verdict on', async () => {
  const { cases } = await import(pathToFileURL(sharedPath('repos/cases.mjs')).href);
  const { build, fault } = await import(pathToFileURL(sharedPath('repos/run.mjs')).href);

  it.each(Object.keys(cases))('%s', (name) => {
    useRenderers();
    const folder = build(cases[name]);
    onTestFinished(() => rmSync(folder, { recursive: true }));
    expect(fault(projectPath('dist/kubefit.js'), folder, cases[name])).toBeUndefined();
  });
});
