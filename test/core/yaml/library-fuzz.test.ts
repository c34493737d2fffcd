import { expect, it } from 'vitest';
import { toJson } from '../../../server/src/core/model/plain';
import { YamlFile } from '../../../server/src/core/yaml/file';
import { readByLibrary, readDocuments } from '../../../server/src/core/yaml/library';
import { FUZZ_SCALE, FUZZ_SEED, Random } from '../../support/random';
import { YamlGenerator } from './yaml-generator';

const SETTINGS = `# ours
version: 1
limits: {etcd: 0x10, data: 010}
ignore: ["hack/**", 'a b'] # why
paths:
  - &first
    match: "config/crd/**"
    silence: [duplicate-subtree]
  - <<: *first
    match: other
objects:
  - match: CRD/ferries.example.com
    fix: {fit: yes, compactify: [spec.template]}
`;

/** Undefined where kubectl's reader refuses the text. */
function asKubectl(text: string) {
  const { documents } = YamlFile.read(text);
  if (documents.some(({ tree }) => !tree)) return undefined;
  return documents.map(({ tree }) => toJson(tree.root.value)).filter((json) => json !== 'null');
}

it("a text means what it does to kubectl's reader, wherever that takes it", () => {
  const random = new Random(FUZZ_SEED);
  const generator = new YamlGenerator(random);
  let byLibrary = 0;
  for (let run = 0; run < 1500 * FUZZ_SCALE; run++) {
    const start = run % 2 ? SETTINGS : generator.body();
    const text = random.some(0, 3, () => 0).reduce((mutated) => generator.mutate(mutated), start);
    const expected = asKubectl(text);
    if (!expected) continue;
    if (readByLibrary(text)) byLibrary++;
    expect(
      readDocuments(text).map(({ value }) => toJson(value)),
      JSON.stringify(text),
    ).toEqual(expected);
  }
  expect(byLibrary).toBeGreaterThan(200);
});
