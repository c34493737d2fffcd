/** kubefit beside yaml-language-server and kubectl, on the largest CRD of the corpus. */
import { spawnSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { devNull } from 'node:os';
import { join, resolve } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { findProgram, installTools } from '../scripts/tools.mjs';
import { LspClient, uriOf } from '../test/support/lsp-client';
import { Random } from '../test/support/random';
import { editsOf } from './edits';
import {
  KUBEFIT,
  corpusPath,
  elapsed,
  median,
  memoryOf,
  printTable,
  quantile,
  rounded,
  timeProcess,
  verdict,
} from './measuring';

const PEER_VERSION = '1.25.0';
const PEER_DEBOUNCE_MS = 200;
const PEER_SETTINGS = {
  validate: true,
  schemaStore: { enable: false },
  kubernetesCRDStore: { enable: false },
  schemas: {},
};
const DIAGNOSTICS = 'textDocument/publishDiagnostics';
const [OPENINGS, KEYSTROKE_PAIRS, MIXED_ROUNDS, LONG_RUN, PROCESS_RUNS] = [11, 20, 10, 5000, 9];
const VIEWPORT_LINES = 120;

const file = corpusPath('prowjob-too-large.yaml');
const text = readFileSync(file, 'utf8');
const textDocument = { uri: uriOf(file) };

function installPeer() {
  const prefix = resolve(process.env.KUBEFIT_TOOLS || '.tools', `yaml-language-server-${PEER_VERSION}`);
  const entry = join(prefix, 'node_modules/yaml-language-server/bin/yaml-language-server');
  if (!existsSync(entry))
    spawnSync(
      'npm',
      ['install', '--prefix', prefix, '--no-audit', '--no-fund', `yaml-language-server@${PEER_VERSION}`],
      { stdio: 'inherit' },
    );
  return entry;
}

async function opened({ args, awaited }) {
  const capabilities = {
    workspace: { configuration: true },
    textDocument: { publishDiagnostics: { relatedInformation: true } },
  };
  const client = await new LspClient(args, {
    capabilities,
    configuration: (section) => (section === 'yaml' ? PEER_SETTINGS : {}),
  }).start();
  // The peer asks for its settings after it has started.
  await sleep(1000);
  let version = 0;
  const send = (method: string, params: object) => {
    for (const answer of awaited) client.forget(answer, textDocument.uri);
    return elapsed(() =>
      Promise.all([client.notify(method, params), ...awaited.map((answer) => client.until(answer, textDocument.uri))]),
    );
  };
  const opening = await send('textDocument/didOpen', {
    textDocument: { ...textDocument, languageId: 'yaml', version, text },
  });
  const type = async (edits: object[]) => {
    const times = [];
    for (const edit of edits)
      times.push(
        await send('textDocument/didChange', {
          textDocument: { ...textDocument, version: ++version },
          contentChanges: [edit],
        }),
      );
    return times;
  };
  return { client, opening, type };
}

/** In turns, so that a machine whose speed drifts treats both alike. */
async function medianOpenings(servers: { args: string[]; awaited: string[] }[]) {
  const times = servers.map(() => []);
  for (let run = 0; run < OPENINGS; run++) {
    for (const [index, server] of servers.entries()) {
      const { client, opening } = await opened(server);
      times[index].push(opening);
      client.stop();
    }
  }
  return times.map(median);
}

async function typing(server) {
  const session = await opened(server);
  const random = new Random(1);
  const sorts = editsOf(text, random);
  const keystrokes = await session.type(random.some(KEYSTROKE_PAIRS, KEYSTROKE_PAIRS, sorts.inText).flat());
  const mixed = await session.type(
    random.some(MIXED_ROUNDS, MIXED_ROUNDS, () => Object.values(sorts).flatMap((sort) => sort())).flat(),
  );
  return {
    ...session,
    median: median(keystrokes),
    p95: quantile(mixed, 0.95),
    peak: memoryOf(session.client.server.pid, 'VmHWM'),
  };
}

/** Each request follows a keystroke, as in an editor, so that nothing is answered from an earlier one. */
async function requests({ client, type }) {
  const random = new Random(2);
  const { inKey } = editsOf(text, random);
  const times = { 'Hints for a screen': [], Hover: [], 'List of code actions': [] };
  for (let round = 0; round < 100; round++) {
    const [edit, undo] = inKey();
    const { start } = edit.range;
    const screen = {
      start: { line: Math.max(0, start.line - VIEWPORT_LINES / 2), character: 0 },
      end: { line: start.line + VIEWPORT_LINES / 2, character: 0 },
    };
    await type([edit]);
    times['Hints for a screen'].push(
      await elapsed(() => client.request('textDocument/inlayHint', { textDocument, range: screen })),
    );
    times.Hover.push(await elapsed(() => client.request('textDocument/hover', { textDocument, position: start })));
    times['List of code actions'].push(
      await elapsed(() =>
        client.request('textDocument/codeAction', { textDocument, range: edit.range, context: { diagnostics: [] } }),
      ),
    );
    await type([undo]);
  }
  return Object.entries(times);
}

/** The highest resident memory in each fifth of a long run. */
async function longRun({ client, type }) {
  const random = new Random(3);
  const sorts = Object.values(editsOf(text, random));
  const peaks = [0, 0, 0, 0, 0];
  for (let done = 0; done < LONG_RUN; done += 2) {
    await type(random.pick(sorts)());
    const part = Math.floor((done * peaks.length) / LONG_RUN);
    peaks[part] = Math.max(peaks[part], memoryOf(client.server.pid, 'VmRSS'));
  }
  return peaks;
}

function processes() {
  installTools();
  const runs = {
    kubectl: () =>
      timeProcess(findProgram('kubectl').path, ['label', '--local', '-f', file, 'a=b', '-o', 'name'], [0], {
        KUBECONFIG: devNull,
      }),
    check: () => timeProcess(process.execPath, [KUBEFIT, 'check', file], [1]),
    fit: () => timeProcess(process.execPath, [KUBEFIT, 'fix', '--fit', '--apply', 'server-side', file], [0]),
  };
  const rounds = Array.from({ length: PROCESS_RUNS }, () => Object.values(runs).map((run) => run().milliseconds));
  return Object.keys(runs).map((_, index) => median(rounds.map((round) => round[index])));
}

const peerServer = { args: [installPeer(), '--stdio'], awaited: [DIAGNOSTICS] };
const ownServer = { args: [KUBEFIT, 'lsp', '--stdio'], awaited: [DIAGNOSTICS, 'kubefit/sizes'] };
const [peerOpening, ownOpening] = await medianOpenings([peerServer, ownServer]);
const peer = { ...(await typing(peerServer)), open: peerOpening };
peer.client.stop();
const own = { ...(await typing(ownServer)), open: ownOpening };
const answers = await requests(own);
const peaks = await longRun(own);
const lastPeak = memoryOf(own.client.server.pid, 'VmHWM');
own.client.stop();
const [kubectl, check, fit] = processes();

const ms = (figure: number) => `${rounded(figure)} ms`;
const faster = (name: string, key: string, goal: number) => {
  const ratio = peer[key] / own[key];
  return [
    name,
    ms(own[key]),
    ms(peer[key]),
    `${rounded(ratio)}× faster`,
    `${rounded((peer[key] - PEER_DEBOUNCE_MS) / own[key])}×`,
    `${goal}×`,
    verdict(ratio >= goal),
  ];
};
const atMost = (name: string, figure: number, other: number, goal: number, unit = ms) => [
  name,
  unit(figure),
  unit(other),
  `${rounded(figure / other)} of it`,
  '',
  `≤ ${goal}`,
  verdict(figure <= goal * other),
];
const megabytes = (figure: number) => `${rounded(figure)} MB`;
printTable([
  ['MEASURE', 'KUBEFIT', 'AGAINST', 'RATIO', 'NO DEBOUNCE', 'GOAL', ''],
  faster('Keystroke, median, against the peer', 'median', 100),
  faster('Edits of every sort, p95, against the peer', 'p95', 30),
  faster('Open to first diagnostics, against the peer', 'open', 5),
  atMost('Peak memory over the same edits, against the peer', own.peak, peer.peak, 0.6, megabytes),
  atMost(`Peak memory after ${LONG_RUN} more, against that of the peer`, lastPeak, peer.peak, 0.6, megabytes),
  ...answers.map(([name, times]) => atMost(`${name}, p95, against the edits' p95`, quantile(times, 0.95), own.p95, 1)),
  atMost('check, against kubectl decoding', check, kubectl, 1),
  atMost('fix --fit, against check', fit, check, 3),
]);
console.log(
  `\nHighest memory in each ${LONG_RUN / peaks.length} of ${LONG_RUN} edits: ${peaks.map(megabytes).join(', ')}`,
);
