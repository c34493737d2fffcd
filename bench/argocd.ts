/** How the Argo CD commands grow with a fleet, and what Applications cost a check and a keystroke. */
import { spawnSync } from 'node:child_process';
import { appendFileSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import {
  application,
  clusterSecret,
  documents,
  serverOf,
  times,
  typicalResources,
} from '../test/deployers/argocd/fleets';
import { LspClient, uriOf } from '../test/support/lsp-client';
import { KUBEFIT, median, scratchFolder, write } from './measuring';

const CLUSTERS = 200;
const MOST_RATIO = 12;
const scratch = scratchFolder();

/** Every Application has a file and a folder of its own. The first clusters get the most. */
function fleetOf(count: number) {
  const folder = join(scratch, String(count));
  write(folder, '.git/HEAD', '');
  write(folder, 'clusters.yaml', documents(...times(CLUSTERS, (index) => clusterSecret(index, `uid-${index}`))));
  for (let index = 0; index < count; index++) {
    const destination = {
      server: serverOf(Math.floor(CLUSTERS * (index / count) ** 2)),
      namespace: `team-${index % 40}`,
    };
    write(
      folder,
      `apps/${index}.yaml`,
      documents(application(`app-${index}`, { path: `services/${index}` }, { destination })),
    );
    write(folder, `services/${index}/all.json`, typicalResources(4 + (index % 13), index * 20));
  }
  return folder;
}

function run(cwd: string, args: string[], nodeFlags: string[] = []) {
  const start = performance.now();
  const { status, stderr } = spawnSync(process.execPath, [...nodeFlags, KUBEFIT, ...args], {
    cwd,
    encoding: 'utf8',
    stdio: ['ignore', 'ignore', 'pipe'],
  });
  if (status !== 0) throw new Error(`kubefit ${args.join(' ')} ended with ${status}: ${stderr}`);
  return { seconds: (performance.now() - start) / 1000, stderr };
}

function compareFleets(few: string, many: string) {
  for (const command of [
    'argocd forecast .',
    'argocd shards . --replicas 10',
    'check apps',
    'check services/0/all.json',
  ]) {
    const rounds = times(3, () =>
      [few, many].map((folder) => run(folder, [...command.split(' '), '--format', 'json']).seconds),
    );
    const [small, large] = [0, 1].map((size) => median(rounds.map((round) => round[size])));
    console.log(
      `${command}: ${small.toFixed(2)} s for 500 Applications, ${large.toFixed(2)} s for 5,000; ` +
        `ratio ${(large / small).toFixed(1)} (at most ${MOST_RATIO})`,
    );
    if (large / small > MOST_RATIO) process.exitCode = 1;
  }
}

async function keystrokes(folder: string) {
  const client = await new LspClient([KUBEFIT, 'lsp', '--stdio'], { folders: [folder] }).start();
  for (const name of ['services/0/all.json', 'apps/0.yaml']) {
    const [uri, text] = [uriOf(join(folder, name)), readFileSync(join(folder, name), 'utf8')];
    await client.notify('textDocument/didOpen', { textDocument: { uri, languageId: 'yaml', version: 0, text } });
    await client.until(
      'kubefit/sizes',
      uri,
      ({ objects: [first] }) => first.forecast ?? first.applySource.includes('Argo CD'),
    );
    const milliseconds: number[] = [];
    for (let version = 1; version <= 200; version++) {
      const start = performance.now();
      await client.notify('textDocument/didChange', {
        textDocument: { uri, version },
        contentChanges: [{ text: text.replace(/(app|timetable)-/, `$1${version}-`) }],
      });
      await client.until('kubefit/sizes', uri, (sizes) => sizes.version === version);
      milliseconds.push(performance.now() - start);
    }
    console.log(`keystroke in ${name} among 5,000 Applications: median ${median(milliseconds).toFixed(1)} ms`);
  }
  client.stop();
}

function watchMemory() {
  write(scratch, 'peak.cjs', "process.on('exit', () => console.error(process.resourceUsage().maxRSS));");
  for (const count of [50_000, 500_000]) {
    const file = join(scratch, `watch-${count}.json`);
    const version = (index: number) =>
      JSON.stringify({
        ...application(`app-${index % 100}`),
        status: { reconciledAt: new Date(index * 1000).toISOString() },
      });
    for (let first = 0; first < count; first += 10_000)
      appendFileSync(file, times(10_000, (index) => `${version(first + index)}\n`).join(''));
    const { seconds, stderr } = run(scratch, ['argocd', 'churn', file], ['--require', join(scratch, 'peak.cjs')]);
    console.log(
      `argocd churn, ${count.toLocaleString('en')} versions of 100 objects: ${seconds.toFixed(1)} s, ` +
        `peak memory ${Math.round(Number(stderr) / 1000)} MB`,
    );
  }
}

const [few, many] = [fleetOf(500), fleetOf(5000)];
compareFleets(few, many);
await keystrokes(many);
watchMemory();
