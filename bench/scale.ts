/** Ten times the input against once, and a keystroke beside long work. */
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { LspClient, uriOf } from '../test/support/lsp-client';
import { configMap } from '../test/support/manifests';
import { KUBEFIT, corpusPath, elapsed, median, printTable, quantile, rounded, timeProcess, verdict } from './measuring';

const GOAL = 12;
const RUNS = 3;
const REPORT_MEMORY =
  'data:text/javascript,process.on("exit",()=>console.error("peak",process.resourceUsage().maxRSS))';

const folder = mkdtempSync(join(tmpdir(), 'kubefit-bench-'));
const large = readFileSync(corpusPath('prowjob-too-large.yaml'), 'utf8');
const small = readFileSync(corpusPath('tekton-taskrun-anchors.yaml'), 'utf8');
const medium = readFileSync(corpusPath('kubebuilder-cronjob-fixed.yaml'), 'utf8');
const times = (count: number, make: (index: number) => string) =>
  Array.from({ length: count }, (_, index) => make(index)).join('');

/** Copies would share their values and cost next to nothing, so each gets its own descriptions and types. */
const distinct = (text: string, index: number) =>
  text.replace(/(description: (?:\|-\n +)?|type: |name: )(?=[A-Za-z])/g, `$1c${index}`);

function file(name: string, text: string) {
  writeFileSync(join(folder, name), text);
  return join(folder, name);
}

const HEAD = 'apiVersion: v1\nkind: ConfigMap\nmetadata: {name: a}\ndata:\n';
const versionStart = large.indexOf('\n', large.indexOf('\n  versions:') + 1) + 1;
const version = large.slice(versionStart, large.indexOf('\nstatus:') + 1);
const SHAPES: Record<string, (scale: number) => string> = {
  '40 MB of documents': (scale) =>
    file(
      'documents.yaml',
      times(scale, (index) => distinct(large, index)),
    ),
  'One 40 MB object': (scale) =>
    file('object.yaml', large.slice(0, versionStart) + times(scale, (index) => distinct(version, index))),
  '2,000 files': (scale) => {
    mkdirSync(join(folder, 'workspace'), { recursive: true });
    for (let index = 0; index < 200 * scale; index++)
      file(`workspace/${index}.yaml`, distinct(index % 20 === 0 ? medium : small, index));
    return join(folder, 'workspace');
  },
  '50,000 keys': (scale) => file('keys.yaml', HEAD + times(5000 * scale, (index) => `  k${index}: v${index}\n`)),
  'A 3 MB scalar': (scale) => file('scalar.yaml', `${HEAD}  a: "${'a\\n '.repeat(75_000 * scale)}"\n`),
  '20,000 documents': (scale) =>
    file(
      'many.yaml',
      times(2000 * scale, (index) => `${configMap(`c${index}`, 10)}---\n`),
    ),
};

function cost(path: string) {
  const runs = Array.from({ length: RUNS }, () =>
    timeProcess(process.execPath, ['--import', REPORT_MEMORY, KUBEFIT, 'check', path], [0, 1]),
  );
  return {
    time: median(runs.map(({ milliseconds }) => milliseconds)),
    memory: median(runs.map(({ stderr }) => Number(/peak (\d+)/.exec(stderr)[1]) / 1000)),
  };
}

/** Keystrokes in a small file, for as long as `work` lasts. */
async function keystrokesBeside(work: (client: LspClient) => Promise<unknown>) {
  const client = await new LspClient([KUBEFIT, 'lsp', '--stdio'], { folders: [folder] }).start();
  const uri = uriOf(join(folder, 'typed.yaml'));
  await client.notify('textDocument/didOpen', {
    textDocument: { uri, languageId: 'yaml', version: 0, text: configMap('a', 10) },
  });
  await client.until('kubefit/sizes', uri);
  let total: number | undefined;
  void elapsed(() => work(client)).then((milliseconds) => (total = milliseconds));
  const waits = [];
  for (let version = 1; total === undefined; version++) {
    const contentChanges = [{ range: { start: { line: 5, character: 9 }, end: { line: 5, character: 9 } }, text: 'x' }];
    void client.notify('textDocument/didChange', { textDocument: { uri, version }, contentChanges });
    waits.push(await elapsed(() => client.until('kubefit/sizes', uri, (sizes) => sizes.version === version)));
  }
  client.stop();
  return [total, median(waits), quantile(waits, 0.95), quantile(waits, 1)].map((figure) => `${rounded(figure)} ms`);
}

try {
  const rows = Object.entries(SHAPES).map(([name, make]) => {
    const [once, tenTimes] = [1, 10].map((scale) => cost(make(scale)));
    const [time, memory] = [tenTimes.time / once.time, tenTimes.memory / once.memory];
    return [
      name,
      `${rounded(tenTimes.time)} ms`,
      `${rounded(time)}×`,
      `${rounded(tenTimes.memory)} MB`,
      `${rounded(memory)}×`,
      verdict(time <= GOAL && memory <= GOAL),
    ];
  });
  printTable([['CHECK OF', 'TIME', 'AGAINST A TENTH', 'MEMORY', 'AGAINST A TENTH', `GOAL ${GOAL}×`], ...rows]);

  const uri = uriOf(join(folder, 'object.yaml'));
  const text = readFileSync(join(folder, 'object.yaml'), 'utf8');
  const opening = await keystrokesBeside((client) =>
    Promise.all([
      client.notify('textDocument/didOpen', { textDocument: { uri, languageId: 'yaml', version: 0, text } }),
      client.until('kubefit/sizes', uri),
    ]),
  );
  const scanning = await keystrokesBeside((client) => client.request('kubefit/workspace'));
  console.log();
  printTable([
    ['A KEYSTROKE IN ANOTHER FILE, WHILE', 'THAT TAKES', 'MEDIAN', 'P95', 'LONGEST'],
    ['the 40 MB object is opened', ...opening],
    ['all of the above is scanned', ...scanning],
  ]);
} finally {
  rmSync(folder, { recursive: true, force: true });
}
