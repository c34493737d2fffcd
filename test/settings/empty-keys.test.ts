import { expect, it } from 'vitest';
import { FEATURES } from '../../server/src/features';
import { readConfig } from '../../server/src/settings/read';
import { configSchemaOf } from '../../server/src/settings/schema';

const read = (text: string) => readConfig('file', text, configSchemaOf(FEATURES));

it.each([
  ['version: 1\nobjects:\n  # - match: CRD/a\n', { version: 1 }],
  ['apply:\nlimits:\n  etcd:\nhelm: ~\n', { limits: {} }],
  ['objects:\n  - match: a\n    fix:\n      fit:\n    silence:\n', { objects: [{ match: 'a', fix: {} }] }],
  ['argocd:\n  repositories:\n    a:\n', { argocd: { repositories: {} } }],
])('an empty key is an absent one: %j', (text, expected) => expect(read(text)).toStrictEqual(expected));

it.each([
  ['aply:\n', 'Unknown key "aply".'],
  ['paths:\n  - match:\n', '"paths[0].match" is missing.'],
])('%j is still wrong', (text, message) => expect(() => read(text)).toThrow(message));
