/** What the benchmarks share. */
import { spawnSync } from 'node:child_process';
import { existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join, resolve } from 'node:path';

export const KUBEFIT = resolve('dist/kubefit.js');
const LONGEST_RUN_MS = 180_000;

export function corpusPath(name: string) {
  const path = resolve('../shared/corpus', name);
  if (!existsSync(path)) throw new Error(`This benchmark needs ${path}.`);
  return path;
}

export function quantile(samples: number[], share: number) {
  return samples.toSorted((a, b) => a - b)[Math.ceil(share * samples.length) - 1];
}

export const median = (samples: number[]) => quantile(samples, 0.5);

export async function elapsed(work: () => unknown) {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

/** In MB, by Linux's own count, with that of the processes that it has running. */
export function peakMemoryOf(id: number | string): number {
  const own = Number(/VmHWM:\s*(\d+)/.exec(readFileSync(`/proc/${id}/status`, 'utf8'))[1]) / 1000;
  const children = readFileSync(`/proc/${id}/task/${id}/children`, 'utf8').match(/\d+/g) ?? [];
  return children.reduce((sum, child) => sum + peakMemoryOf(child), own);
}

/** The milliseconds of one whole run. A status that was not expected is a broken benchmark, not a fast one. */
export function timeProcess(program: string, args: string[], statuses: number[], { env = {}, cwd = '.' } = {}) {
  const start = performance.now();
  const { status, stderr } = spawnSync(program, args, {
    stdio: ['ignore', 'ignore', 'pipe'],
    encoding: 'utf8',
    maxBuffer: Infinity,
    timeout: LONGEST_RUN_MS,
    cwd,
    env: { ...process.env, ...env },
  });
  if (!statuses.includes(status)) throw new Error(`${program} ${args.join(' ')} ended with ${status}: ${stderr}`);
  return { milliseconds: performance.now() - start, stderr };
}

const REPORT_MEMORY =
  'data:text/javascript,process.on("exit",()=>console.error("peak",process.resourceUsage().maxRSS))';

export const timeKubefit = (args: string[], statuses: number[], options = {}) =>
  timeProcess(process.execPath, [KUBEFIT, ...args], statuses, options).milliseconds;

/** In MB. */
export function peakOfKubefit(args: string[], statuses: number[]) {
  const { stderr } = timeProcess(process.execPath, ['--import', REPORT_MEMORY, KUBEFIT, ...args], statuses);
  return Number(/peak (\d+)/.exec(stderr)[1]) / 1000;
}

/** The median of each. In turns, so that a machine whose speed drifts treats all alike. */
export async function inTurns(rounds: number, measures: (() => number | Promise<number>)[]) {
  const figures = measures.map(() => []);
  for (let round = 0; round < rounds; round++)
    for (const [index, measure] of measures.entries()) figures[index].push(await measure());
  return figures.map(median);
}

const scratch = mkdtempSync(join(tmpdir(), 'kubefit-bench-'));
process.on('exit', () => rmSync(scratch, { recursive: true, force: true }));

/** It goes when the benchmark ends. */
export function scratchFolder() {
  return mkdtempSync(join(scratch, 'folder-'));
}

export function write(folder: string, name: string, text: string) {
  const path = join(folder, name);
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, text);
  return path;
}

export function commitAll(cwd: string, remote: string) {
  const author = ['-c', 'user.name=bench', '-c', 'user.email=bench@example.com'];
  for (const args of [
    ['init'],
    ['remote', 'add', 'origin', remote],
    ['add', '.'],
    ['commit', '--no-gpg-sign', '-m', 'Base'],
  ])
    timeProcess('git', [...author, ...args], [0], { cwd });
}

export function printTable(rows: string[][]) {
  const widths = rows[0].map((_, column) => Math.max(...rows.map((row) => (row[column] ?? '').length)));
  for (const row of rows)
    console.log(
      row
        .map((cell, column) => cell.padEnd(widths[column]))
        .join('  ')
        .trimEnd(),
    );
}

export const rounded = (figure: number) =>
  figure >= 100 ? figure.toFixed(0) : figure.toPrecision(figure >= 10 ? 3 : 2);
export const verdict = (isMet: boolean) => (isMet ? 'met' : 'MISSED');
export const ms = (figure: number) => `${rounded(figure)} ms`;
export const megabytes = (figure: number) => `${rounded(figure)} MB`;

export function faster(name: string, own: number, other: number, goal: number) {
  return [name, ms(own), ms(other), `${rounded(other / own)}× faster`, `≥ ${goal}`, verdict(other / own >= goal)];
}

export function atMost(name: string, own: number, other: number, goal: number, unit = ms) {
  return [name, unit(own), unit(other), `${rounded(own / other)}×`, `≤ ${goal}`, verdict(own <= goal * other)];
}

export const printRatios = (rows: string[][]) =>
  printTable([['MEASURE', 'KUBEFIT', 'AGAINST', 'RATIO', 'GOAL', ''], ...rows]);
