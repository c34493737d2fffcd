import { expect, it, vi } from 'vitest';
import { crdOf } from '../support/manifests';
import { yamlOf } from '../support/repository';
import { describeWith } from '../support/tools';
import { checked } from '../support/workspace';

const parser = vi.hoisted(() => ({ isLoaded: false }));
vi.mock('@marcbachmann/cel-js', (original) => {
  parser.isLoaded = true;
  return original();
});

// Not a quick test: those share the modules that they have loaded.
describeWith([], 'the feature', () => {
  it('loads the parser only for a CRD that has validation rules', async () => {
    await checked({ 'crd.yaml': yamlOf(crdOf('ferries', { name: { type: 'string' } })) });
    expect(parser.isLoaded).toBe(false);
    const name = { type: 'string', 'x-kubernetes-validations': [{ rule: "self != ''" }] };
    await checked({ 'crd.yaml': yamlOf(crdOf('ferries', { name })) });
    expect(parser.isLoaded).toBe(true);
  });
});
