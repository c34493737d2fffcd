import { expect, it } from 'vitest';
import { describeWith } from '../../support/tools';
import { deployed, useRenderers } from '../support';
import { crdText } from './support';

const TRIM = '- {op: remove, path: /spec/versions/0/schema/openAPIV3Schema/properties}';
const FILES = {
  'base/crd.json': crdText(),
  'base/kustomization.yaml': 'resources: [crd.json]\n',
  'small/kustomization.yaml': `resources: [../base]\npatches: [{target: {kind: CustomResourceDefinition}, patch: "${TRIM}"}]\n`,
};
const SMALL = 'kubectl apply -k small';

describeWith(['kustomize', 'helm4'], 'a CRD that a kustomization makes smaller', () => {
  const run = (commands: string[], more = {}) => {
    useRenderers();
    return deployed({ ...FILES, ...more, Makefile: `install:\n${commands.map((each) => `\t${each}\n`).join('')}` });
  };

  it.each([[[SMALL]], [['kustomize build small > all.yaml', 'kubectl apply -f all.yaml']]])(
    'is decided by that build, with %j',
    async (commands) => {
      const { errors, findings } = await run(commands);
      expect(errors).toEqual([]);
      expect(findings.filter(({ code }) => code === 'annotation-too-long')).toMatchObject([
        { severity: 'info', message: expect.stringContaining('only as small builds it') },
      ]);
    },
  );

  it.each([
    [[SMALL, 'kubectl apply -f base/crd.json']],
    [[SMALL, 'kubectl apply -k base']],
    [['kubectl apply -f "$$1"']],
  ])('still fails with %j', async (commands) =>
    expect((await run(commands)).errors).toEqual(['annotation-too-long base/crd.json']),
  );

  it('still fails in another overlay', async () => {
    const { errors } = await run([SMALL], { 'whole/kustomization.yaml': 'resources: [../base]\n' });
    expect(errors).toEqual(['annotation-too-long base/crd.json']);
  });
});
