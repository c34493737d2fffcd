import { expect, it } from 'vitest';
import { documents } from './argocd/fleets';
import { deployed } from './support';

const encrypted = (plain: string, type = 'str') =>
  `ENC[AES256_GCM,data:${Buffer.alloc(Buffer.byteLength(plain), 7).toString('base64')},iv:aXY=,tag:dGFn,type:${type}]`;
const base64 = (text: string) => Buffer.from(text).toString('base64');
const secret = (fields: object) => ({ apiVersion: 'v1', kind: 'Secret', metadata: { name: 'keys' }, ...fields });
const sops = { mac: encrypted('m'.repeat(128)), version: '3.9.0' };
const measured = async (object: object) => (await deployed({ 'keys.yaml': documents(object) })).ofKind('Secret')[0];

it('an encrypted object is as large as its plain text, and is marked as an estimate', async () => {
  const [token, file] = ['a-token', base64('twelve bytes')];
  const plain = await measured(secret({ stringData: { token, empty: '' }, data: { file }, immutable: false }));
  const hidden = await measured(
    secret({
      stringData: { token: encrypted(token), empty: '' },
      data: { file: encrypted(file) },
      immutable: encrypted('False', 'bool'),
      sops,
    }),
  );
  expect(hidden.sizes.modes).toEqual(plain.sizes.modes);
  expect([plain.certainty, hidden.certainty]).toEqual(['exact', 'estimate']);
});

it('the data limit is met at the plain length', async () => {
  const errorsAt = async (length: number) =>
    (
      await deployed({
        '.kubefit.yaml': 'apply: server-side',
        'keys.yaml': documents(secret({ stringData: { a: encrypted('x'.repeat(length)) }, sops })),
      })
    ).errors;
  expect([await errorsAt(1_048_576), await errorsAt(1_048_577)]).toEqual([[], ['data-too-large keys.yaml']]);
});

it('so is what a generator made of an encrypted file or env file', async () => {
  const data = {
    'key.bin': base64(JSON.stringify({ data: encrypted('12345'), sops }, null, '\t')),
    'app.yaml': base64(`pin: ${encrypted('1234')}\nsops:\n  mac: ${sops.mac}\n`),
    TOKEN: base64(encrypted('abc')),
    sops_mac: base64(sops.mac),
    plain: base64('as it is'),
  };
  const texts = Object.entries((await measured(secret({ data }))).data).map(([key, text]) => [
    key,
    atob(text as string),
  ]);
  expect(Object.fromEntries(texts)).toEqual({
    'key.bin': 'xxxxx',
    'app.yaml': 'pin: xxxx\n',
    TOKEN: 'xxx',
    plain: 'as it is',
  });
});
