/** A keystroke in a Go type that embeds a pod template, over the real protocol, beside a warm run of controller-gen. */
import { execFileSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { cpus, tmpdir } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import { TextBuffer } from '../server/src/core/text/buffer';
import { TEMPLATE, TYPES_FILE, ferryTypes, operatorFiles } from '../test/sources/go/operator';
import { controllerGen } from '../test/sources/go/toolchain';
import { LspClient, uriOf } from '../test/support/lsp-client';

const KEYSTROKES = 200;
const GENERATOR_RUNS = 7;

async function timed(work: () => unknown) {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

const quantile = (times: number[], share: number) =>
  times.toSorted((a, b) => a - b)[Math.floor(share * (times.length - 1))];

async function typeInto(file: string, text: string) {
  const client = await new LspClient([resolve('dist/kubefit.js'), 'lsp', '--stdio']).start();
  const uri = uriOf(file);
  const answered = async (version: number) => {
    await client.until('textDocument/publishDiagnostics', uri, (params) => params.version === version);
    return (await client.until('kubefit/sizes', uri, (params) => params.version === version)).objects[0].jsonBytes;
  };
  const open = await timed(() =>
    client
      .notify('textDocument/didOpen', { textDocument: { uri, languageId: 'go', version: 0, text } })
      .then(() => answered(0)),
  );
  const first = await answered(0);
  const at = TextBuffer.of(text).positionAt(text.indexOf('a ferry runs'));
  const keystrokes: number[] = [];
  for (let version = 1; version <= KEYSTROKES; version++) {
    const change = { textDocument: { uri, version }, contentChanges: [{ range: { start: at, end: at }, text: 'x' }] };
    keystrokes.push(await timed(() => client.notify('textDocument/didChange', change).then(() => answered(version))));
    if ((await answered(version)) !== first + version) throw new Error('A keystroke did not add its byte to the CRD.');
  }
  client.stop();
  return { open, keystrokes };
}

const folder = realpathSync(mkdtempSync(join(tmpdir(), 'kubefit-bench-')));
try {
  const text = ferryTypes(TEMPLATE);
  for (const [name, content] of Object.entries(operatorFiles(text))) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), content);
  }
  const generate = () => execFileSync(controllerGen(), ['crd', 'paths=./...', 'output:none'], { cwd: folder });
  generate();
  const runs: number[] = [];
  for (let run = 0; run < GENERATOR_RUNS; run++) runs.push(await timed(generate));
  const check = await timed(() =>
    execFileSync(process.execPath, [resolve('dist/kubefit.js'), 'check', '--apply', 'server-side', folder]),
  );
  const { open, keystrokes } = await typeInto(join(folder, TYPES_FILE), text);

  const generator = quantile(runs, 0.5);
  const rows = {
    [`controller-gen, warm (median of ${GENERATOR_RUNS})`]: generator,
    'kubefit check, whole process': check,
    'Open to diagnostics': open,
    [`Keystroke to diagnostics (median of ${KEYSTROKES})`]: quantile(keystrokes, 0.5),
    'Keystroke to diagnostics (95th percentile)': quantile(keystrokes, 0.95),
  };
  console.log(
    `${cpus().length} × ${cpus()[0].model}, Node ${process.version}\n\n` +
      `| | ms | Times faster than controller-gen |\n|---|---|---|`,
  );
  for (const [name, time] of Object.entries(rows))
    console.log(`| ${name} | ${time.toFixed(1)} | ${(generator / time).toFixed(1)} |`);
} finally {
  rmSync(folder, { recursive: true, force: true });
}
