/** Reads a chart's folder as Helm would. */
import { readFileSync, readdirSync, realpathSync, statSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { MAX_CHART_BYTES, unpack } from './model/archive';
import { compareNames, nameInOwnChart, type ChartFile } from './model/chart';
import { IGNORE_FILE, IgnoreError, readIgnoreFile } from './model/ignore';
import { formatSize } from '../../core/text/format';
import { startOfFile } from '../../core/text/location';
import { reasonOf } from '../../host/errors';
import { statOf } from '../../host/files';
import { RenderError } from '../rendering';

const BYTE_ORDER_MARK = Buffer.from('\ufeff');

export interface ListedFile {
  readonly name: string;
  readonly path: string;
  readonly size: number;
  readonly modified: bigint;
}

function ignoreRulesOf(folder: string): (name: string, isFolder: boolean) => boolean {
  const path = join(folder, IGNORE_FILE);
  try {
    return readIgnoreFile(statOf(path) ? readFileSync(path, 'utf8') : '');
  } catch (error) {
    throw new RenderError(
      error instanceof IgnoreError ? error.message : `Cannot read ${IGNORE_FILE}: ${reasonOf(error)}.`,
      startOfFile(path),
    );
  }
}

/** What `.helmignore` leaves, in Helm's order. Throws a `RenderError`. */
export function listChart(folder: string): ListedFile[] {
  const isIgnored = ignoreRulesOf(folder);
  const files: ListedFile[] = [];
  let total = 0;
  const visit = (name: string, above: readonly string[]): void => {
    const path = join(folder, name);
    if (name !== '' && isIgnored(name, statOf(path)?.isDirectory() ?? false)) return;
    const stats = statSync(path, { bigint: true });
    if (stats.isFile()) {
      files.push({ name, path, size: Number(stats.size), modified: stats.mtimeNs });
      total += Number(stats.size);
      if (total > MAX_CHART_BYTES)
        throw new RenderError(
          `This chart has more than ${formatSize(MAX_CHART_BYTES)} of files, reached at ${name}. Add what does not belong to it to ${IGNORE_FILE}.`,
        );
      return;
    }
    const real = realpathSync(path);
    if (!stats.isDirectory() || above.includes(real))
      throw new RenderError(
        `Helm cannot load ${name}: it is ${stats.isDirectory() ? 'a link to a folder above it' : 'not a regular file'}. Add it to ${IGNORE_FILE}.`,
      );
    for (const entry of readdirSync(path).sort(compareNames))
      visit(name === '' ? entry : `${name}/${entry}`, [...above, real]);
  };
  try {
    visit('', []);
  } catch (error) {
    throw error instanceof RenderError
      ? error
      : new RenderError(`Cannot read ${(error as NodeJS.ErrnoException).path ?? folder}: ${reasonOf(error)}.`);
  }
  return files;
}

/** An archive under `charts/` gives its files; any other file itself. Throws a `RenderError`. */
export function expand(file: ChartFile): ChartFile[] {
  const { name, data } = file;
  if (!/^charts\/[^/_.][^/]*\.tgz$/.test(nameInOwnChart(name)))
    return [{ ...file, data: data.subarray(data.subarray(0, 3).equals(BYTE_ORDER_MARK) ? 3 : 0) }];
  let inner: ChartFile[];
  try {
    inner = unpack(data);
  } catch (error) {
    throw new RenderError(`Cannot read the packaged chart ${name}: ${reasonOf(error)}.`);
  }
  return inner.flatMap((entry) => expand({ ...entry, name: `${name.replace(/\.tgz$/, '-tgz')}/${entry.name}` }));
}

/** Throws a `RenderError`. */
export async function readChartFiles(listed: readonly ListedFile[]): Promise<ChartFile[]> {
  const files: ChartFile[] = [];
  for (const { name, path, modified } of listed) {
    const data = await readFile(path).catch((error: unknown) =>
      Promise.reject(new RenderError(`Cannot read ${path}: ${reasonOf(error)}.`, undefined, false)),
    );
    files.push(...expand({ name, path, modified, data }));
  }
  return files;
}
