import { describe, expect, it } from 'vitest';
import { ConfigError, readConfig } from '../../server/src/settings/read';
import { FEATURES } from '../../server/src/features';
import { FIX_SETTING } from '../../server/src/fixes/settings';
import { configSchemaOf } from '../../server/src/settings/schema';
import { Settings } from '../../server/src/settings/settings';
import { fromPlain } from '../../server/src/core/model/plain';
import { YamlGenerator } from './yaml/yaml-generator';
import { FUZZ_SCALE, FUZZ_SEED, Random } from '../support/random';

const FIRST_FORMAT = `version: 1
apply: client-side
warnAt: 0.9
limits: { etcd: 1572864 }
ignore: ["hack/**"]
paths:
  - match: "config/crd/**"
    apply: server-side
    silence: [duplicate-subtree]
objects:
  - match: CustomResourceDefinition/ferries.example.com
    budget: 240000
    fix: { fit: true, compactify: [spec.template] }
`;
const configSchema = configSchemaOf(FEATURES);
const FERRIES = fromPlain({ kind: 'CustomResourceDefinition', metadata: { name: 'ferries.example.com' } });

describe('.kubefit.yaml', () => {
  it('opens whole in its first format', () => {
    const settings = new Settings(readConfig('file', FIRST_FORMAT, configSchema));
    expect([settings.ignores('hack/a/b.yaml'), settings.ignores('shack/b.yaml')]).toEqual([true, false]);
    expect(settings.forPath('config/crd/bases/a.yaml')).toMatchObject({
      apply: { modes: ['server-side'] },
      silence: ['duplicate-subtree'],
    });
    expect(settings.forObject(FERRIES)).toMatchObject({ budget: 240000 });
    expect(settings.get(FIX_SETTING, { object: FERRIES })).toEqual({ fit: true, compactify: ['spec.template'] });
  });

  it.each([
    ['aply: create', 'Unknown key "aply".', 0],
    ['paths:\n- match: a\n  silent: []', 'Unknown key "paths[0].silent".', 2],
    ['paths:\n- apply: create', '"paths[0].match" is missing.', 1],
    ['apply: serverside', '"apply" must be one of client-side, server-side, create, or a list of them.', 0],
    ['\nwarnAt: 90', '"warnAt" must be above 0 and at most 1, such as 0.9.', 1],
    ['limits: {etcd: 1.5MB}', '"limits.etcd" must be a whole number of bytes.', 0],
    ['version: 2', '"version" must be 1; a later format needs a later kubefit.', 0],
    ['- a', 'The file must be a mapping.', 0],
    ['ignore: [a', 'This "[" is never closed.', 0],
  ])('refuses %j', (text, message, line) => {
    expect(() => readConfig('file', text, configSchema)).toThrow(
      expect.objectContaining({
        message,
        location: expect.objectContaining({
          range: expect.objectContaining({ start: expect.objectContaining({ line }) }),
        }),
      }),
    );
  });

  it('gives settings or a clear error for any fuzzed text', () => {
    const random = new Random(FUZZ_SEED);
    const generator = new YamlGenerator(random);
    const outcomes = new Set();
    for (let run = 0; run < 1000 * FUZZ_SCALE; run++) {
      const text = random.some(1, 3, () => 0).reduce((mutated) => generator.mutate(mutated), FIRST_FORMAT);
      try {
        const settings = new Settings(readConfig('file', text, configSchema));
        outcomes.add(typeof [settings.ignores('a'), settings.forPath('a'), settings.forObject(FERRIES)]);
      } catch (error) {
        expect(error, text).toBeInstanceOf(ConfigError);
        outcomes.add('refused');
      }
    }
    expect(outcomes.size).toBe(2);
  });
});
