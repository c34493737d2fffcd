import { PassThrough } from 'node:stream';
import { expect, it, vi } from 'vitest';
import { OvertakingReader } from '../../server/src/lsp/reader';

const TEXT = 'a: "é \\ 🥨" # "text": "\n'.repeat(350_000);
const message = (method: string, textDocument?: object) => ({ jsonrpc: '2.0', method, params: { textDocument } });
const opening = (textDocument: object) => message('textDocument/didOpen', textDocument);
const change = (uri: string, version: number) => message('textDocument/didChange', { uri, version });

/** The order in which they are handed on, each unchanged. */
async function orderOf(...messages: object[]) {
  const input = new PassThrough();
  const received = [];
  new OvertakingReader(input).listen((one) => received.push(JSON.stringify(one)));
  const bodies = messages.map((one) => JSON.stringify(one));
  input.write(bodies.map((body) => `Content-Length: ${Buffer.byteLength(body)}\r\n\r\n${body}`).join(''));
  await vi.waitFor(() => expect(received.length).toBe(messages.length), { timeout: 60_000 });
  return received.map((body) => bodies.indexOf(body));
}

it('lets only other documents overtake the opening of a huge one, and nothing past a general message', async () => {
  const huge = opening({ uri: 'huge', version: 0, text: TEXT });
  const later = [
    change('small', 1),
    change('huge', 1),
    change('small', 2),
    message('workspace/any'),
    change('small', 3),
  ];
  expect(await orderOf(huge, ...later)).toEqual([1, 3, 0, 2, 4, 5]);
});

it.each([
  ['a string', { uri: 'huge', text: TEXT, languageId: 'yaml' }],
  ['a number', { text: TEXT, uri: 'huge', version: 0 }],
])('decodes a huge text that %s follows', async (_, textDocument) => {
  expect(await orderOf(opening(textDocument), change('huge', 1))).toEqual([0, 1]);
});
