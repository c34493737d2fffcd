/** What the benchmarks share. */
import { spawnSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { resolve } from 'node:path';

export const KUBEFIT = resolve('dist/kubefit.js');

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

/** In MB, from Linux's own count: `VmHWM` is the peak, `VmRSS` the present. */
export function memoryOf(processId: number, field: 'VmHWM' | 'VmRSS') {
  return Number(new RegExp(`${field}:\\s*(\\d+)`).exec(readFileSync(`/proc/${processId}/status`, 'utf8'))[1]) / 1000;
}

/** The milliseconds of one whole run. A status that was not expected is a broken benchmark, not a fast one. */
export function timeProcess(program: string, args: string[], statuses: number[], env = {}) {
  const start = performance.now();
  const { status, stderr } = spawnSync(program, args, {
    stdio: ['ignore', 'ignore', 'pipe'],
    encoding: 'utf8',
    env: { ...process.env, ...env },
  });
  if (!statuses.includes(status)) throw new Error(`${program} ${args.join(' ')} ended with ${status}: ${stderr}`);
  return { milliseconds: performance.now() - start, stderr };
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
