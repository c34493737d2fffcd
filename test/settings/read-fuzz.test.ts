import { expect, it } from 'vitest';
import { ConfigError } from '../../server/src/settings/read';
import { Settings } from '../../server/src/settings/settings';
import { YamlGenerator } from '../core/yaml/yaml-generator';
import { FUZZ_SCALE, FUZZ_SEED, Random } from '../support/random';
import { FERRIES, FIRST_FORMAT, read } from './samples';

it('gives settings or a clear error for any fuzzed text', () => {
  const random = new Random(FUZZ_SEED);
  const generator = new YamlGenerator(random);
  const outcomes = new Set();
  for (let run = 0; run < 1000 * FUZZ_SCALE; run++) {
    const text = random.some(1, 3, () => 0).reduce((mutated) => generator.mutate(mutated), FIRST_FORMAT);
    try {
      const settings = new Settings(read(text));
      outcomes.add(typeof [settings.ignores('a'), settings.forPath('a'), settings.forObject(FERRIES)]);
    } catch (error) {
      expect(error, text).toBeInstanceOf(ConfigError);
      outcomes.add('refused');
    }
  }
  expect(outcomes.size).toBe(2);
});
