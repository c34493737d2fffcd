import { readFileSync, readdirSync } from 'node:fs';
import { expect, it } from 'vitest';
import { parseAllDocuments } from 'yaml';
import { fromPlain, toPlain } from '../../server/src/core/model/plain';
import { readValues } from '../../server/src/core/yaml/values';
import { YamlGenerator } from './yaml/yaml-generator';
import { Random } from '../support/random';
import { describeWith, sharedPath } from '../support/tools';

/** Undefined where the `yaml` package finds an error. */
function referenceValues(text: string) {
  const documents = parseAllDocuments(text, { uniqueKeys: false, merge: true });
  if (documents.some(({ errors }) => errors.length > 0)) return undefined;
  return documents.map((document) => document.toJS({ maxAliasCount: -1 })).filter((value) => value !== null);
}

it('agrees with the yaml package on generated YAML that both versions of the language share', () => {
  const random = new Random(7);
  const texts = Array.from({ length: 500 }, () => new YamlGenerator(random, true).body());
  const compared = texts
    .map((text) => ({ text, reference: referenceValues(text) }))
    .filter(({ reference }) => reference);
  for (const { text, reference } of compared) expect(readValues(text).map(toPlain), text).toEqual(reference);
  expect(compared.length).toBeGreaterThan(400);
});

describeWith(['shared'], 'agrees with the yaml package on real files', () => {
  // The package is slow, and the larger files are in the same style.
  const texts = readdirSync(sharedPath('corpus'))
    .filter((name) => /\.(yaml|json)$/.test(name) && !/templated|expected/.test(name))
    .map((name) => [name, readFileSync(sharedPath('corpus', name), 'utf8')]);
  it.each(texts.filter(([, text]) => text.length < 600_000))('%s', (_, text) => {
    const reference = referenceValues(text).map(fromPlain);
    expect(readValues(text).map((value, index) => value === reference[index])).toEqual(reference.map(() => true));
  });
});
