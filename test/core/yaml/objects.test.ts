import { describe, expect, it } from 'vitest';
import { YamlFile } from '../../../server/src/core/yaml/file';
import { mayHoldManifest } from '../../../server/src/core/yaml/intent';
import { manifestOf } from '../../../server/src/core/yaml/objects';
import { FUZZ_SCALE, FUZZ_SEED, Random } from '../../support/random';
import { BROKEN_MANIFESTS, OTHER_FILES, TEMPLATES } from './intents';
import { NOISE, YamlGenerator } from './yaml-generator';

const read = (text: string, options = {}) => manifestOf('file', YamlFile.read(text), options);
const HEAD = 'apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: map\n';

describe('a file that kubectl refuses', () => {
  it.each(Object.entries(BROKEN_MANIFESTS))('is a broken manifest: %s', (_, [text, line, words]) => {
    const { isKubernetes, problems } = read(text);
    expect([mayHoldManifest(text), isKubernetes]).toEqual([true, true]);
    expect(problems.map(({ location, message, reason }) => [location.range.start.line + 1, message, reason])).toEqual([
      [line, expect.stringContaining(words), undefined],
    ]);
  });

  it.each(Object.entries(TEMPLATES))('is a template: %s', (_, [text, words]) => {
    expect(read(text)).toMatchObject({
      isKubernetes: true,
      isTemplate: words === 'Helm',
      problems: [{ reason: 'template', message: expect.stringContaining(words) }],
    });
  });

  it.each(Object.entries(OTHER_FILES))('is not for kubectl: %s', (_, text) => {
    expect(read(text).isKubernetes).toBe(false);
  });

  it('can be both a template and broken, in different documents', () => {
    const { problems } = read(`${HEAD}data: {{ data }}\n---\n${HEAD}data: [\n`);
    expect(problems.map(({ reason }) => reason)).toEqual(['template', undefined]);
  });

  it('is still measured where only its name or labels are at fault', () => {
    expect(read(`${HEAD}  labels: {a: 1}\n`).objects).toHaveLength(1);
  });

  it('is never quoted', () => {
    const random = new Random(FUZZ_SEED);
    const generator = new YamlGenerator(random);
    const messages = new Set<string>();
    for (let run = 0; run < 1000 * FUZZ_SCALE; run++) {
      const secret = `${random.pick(NOISE)}Zq7${random.pick(NOISE)}Zq7`;
      const body = random.pick([`data:\n  a: ${secret}\n`, `  labels: {${secret}: 1}\n`, `a: "${secret}"\n`, secret]);
      for (const { message } of read(HEAD + generator.mutate(body)).problems) messages.add(message);
    }
    expect(messages.size).toBeGreaterThan(15);
    expect([...messages].filter((message) => /Zq|q7|"[@`%]"/.test(message))).toEqual([]);
  });
});

it('measures a template that kubectl reads as it is written', () => {
  expect(read(`${HEAD}data:\n  a: \${A}\n  b: "{{ b }}"\n`)).toMatchObject({ objects: [{}], problems: [] });
});

it('has nothing against the metadata of a template whose tags are blanked', () => {
  const text = 'apiVersion: v1\nkind: ConfigMap\nmetadata:\n  labels: xxxx\ndata: {}\n';
  expect(read(text, { isMasked: true })).toMatchObject({ objects: [{}], problems: [] });
});
