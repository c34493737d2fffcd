import { describe, expect, it } from 'vitest';
import { FIX_SETTING } from '../../server/src/fixes/settings';
import { Settings } from '../../server/src/settings/settings';
import { FERRIES, FIRST_FORMAT, read } from './samples';

describe('.kubefit.yaml', () => {
  it('opens whole in its first format', () => {
    const settings = new Settings(read(FIRST_FORMAT));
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
    expect(() => read(text)).toThrow(
      expect.objectContaining({
        message,
        location: expect.objectContaining({
          range: expect.objectContaining({ start: expect.objectContaining({ line }) }),
        }),
      }),
    );
  });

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
});
