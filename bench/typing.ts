/** Keystrokes and memory on the largest CRD, beside yaml-language-server. Both get the same edits. */
import { Random } from '../test/support/random';
import { editsOf } from './edits';
import { LARGEST_CRD, largestCrd } from './inputs';
import { atMost, elapsed, faster, median, megabytes, peakMemoryOf, printRatios, quantile } from './measuring';
import { OWN, opened, peerServer } from './servers';

/** An edit and its undoing make a pair. */
const [KEYSTROKE_PAIRS, MIXED_ROUNDS, REQUEST_ROUNDS, LONG_RUN_PAIRS] = [10, 2, 40, 1000];
const VIEWPORT_LINES = 120;

const random = (seed: number) => {
  const source = new Random(seed);
  const some = (count: number, make: () => object[]) => source.some(count, count, make).flat();
  return { source, some, sorts: editsOf(largestCrd, source) };
};

async function typing(server) {
  const session = await opened(server, LARGEST_CRD, largestCrd);
  const { some, sorts } = random(1);
  const first = await session.type(some(KEYSTROKE_PAIRS, sorts.inText));
  const mixed = await session.type(some(MIXED_ROUNDS, () => Object.values(sorts).flatMap((sort) => sort())));
  const warm = await session.type(some(KEYSTROKE_PAIRS, sorts.inText));
  const peak = () => peakMemoryOf(session.client.server.pid);
  return {
    ...session,
    first: median(first),
    p95: quantile(mixed, 0.95),
    warm: median(warm),
    peak: peak(),
    peakNow: peak,
  };
}

/** Each request follows a keystroke, as in an editor, so that nothing is answered from an earlier one. */
async function requests({ client, uri, type }) {
  const { inKey } = random(2).sorts;
  const times = { 'Hints for a screen': [], Hover: [], 'List of code actions': [] };
  const ask = (method: string, params: object) =>
    elapsed(() => client.request(`textDocument/${method}`, { textDocument: { uri }, ...params }));
  for (let round = 0; round < REQUEST_ROUNDS; round++) {
    const [edit, undo] = inKey();
    const { start } = edit.range;
    const screen = {
      start: { line: Math.max(0, start.line - VIEWPORT_LINES / 2), character: 0 },
      end: { line: start.line + VIEWPORT_LINES / 2, character: 0 },
    };
    await type([edit]);
    times['Hints for a screen'].push(await ask('inlayHint', { range: screen }));
    times.Hover.push(await ask('hover', { position: start }));
    times['List of code actions'].push(await ask('codeAction', { range: edit.range, context: { diagnostics: [] } }));
    await type([undo]);
  }
  return Object.entries(times);
}

const peer = await typing(peerServer());
peer.client.stop();
const own = await typing(OWN);
const answers = await requests(own);
const { source, some, sorts } = random(3);
await own.type(some(LONG_RUN_PAIRS, () => source.pick(Object.values(sorts))()));
const lastPeak = own.peakNow();
own.client.stop();

printRatios([
  faster('The first 20 keystrokes, median, against the peer', own.first, peer.first, 150),
  faster('20 more once warm, median, against the peer', own.warm, peer.warm, 200),
  faster('Edits of every sort, p95, against the peer', own.p95, peer.p95, 30),
  atMost('Peak memory over these edits, against the peer', own.peak, peer.peak, 0.35, megabytes),
  atMost(`Peak memory after ${2 * LONG_RUN_PAIRS} more, against that`, lastPeak, peer.peak, 0.6, megabytes),
  ...answers.map(([name, times]) => atMost(`${name}, p95, against the edits' p95`, quantile(times, 0.95), own.p95, 1)),
]);
