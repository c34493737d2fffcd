import { expect, it } from 'vitest';
import { YamlFile } from '../../../server/src/core/yaml/file';
import { splitDocuments } from '../../../server/src/core/yaml/split';
import { Refusal, attempt } from '../../../server/src/core/yaml/syntax';
import { readYamlTree } from '../../../server/src/core/yaml/tree';
import { FUZZ_SCALE, FUZZ_SEED, Random } from '../../support/random';
import { YamlGenerator } from './yaml-generator';

it('counts the nodes that a reading makes, so that it refuses no file under the limit', () => {
  const random = new Random(FUZZ_SEED);
  let compared = 0;
  for (let run = 0; run < 1000 * FUZZ_SCALE; run++) {
    const text = new YamlGenerator(random, random.chance(0.5)).body();
    const read = attempt(() => readYamlTree(text));
    if (read instanceof Refusal) continue;
    expect(readYamlTree(text, { isSkimming: true }).nodesRead, text).toBe(read.nodesRead);
    compared++;
  }
  expect(compared).toBeGreaterThan(300 * FUZZ_SCALE);
  const json = '{"a": [1, "b", {"c": null}], "d": {}}';
  expect([true, false].map((isSkimming) => splitDocuments(json, { isSkimming })[0].result.nodesRead)).toEqual([10, 10]);
});

it.each([
  [50_000, undefined],
  [50_001, expect.stringContaining('50,000 objects')],
])('takes a List of %i items only up to the limit', (count, message) => {
  const text = `apiVersion: v1\nkind: List\nitems:\n${'- kind: ConfigMap\n  metadata:\n    name: a\n'.repeat(count)}`;
  expect(YamlFile.read(text).documents[0].refusal?.message).toEqual(message);
});
