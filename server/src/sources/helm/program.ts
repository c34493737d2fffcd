/** The user's `helm`. It works on a copy of the chart, so that a change can be tried before it is offered. */
import { mkdir, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import type { Chart, ChartFile } from './model/chart';
import { IGNORE_FILE } from './model/ignore';
import { probesFor, readOutput, refersToOtherSchemas, type HelmOutput } from './model/output';
import { statOf } from '../../host/files';
import {
  ProgramError,
  environmentWithoutCluster,
  findProgram,
  runProgram,
  withScratchFolder,
} from '../../host/program';
import { RenderError, StampedCache, quoteProgram } from '../rendering';

export interface Helm {
  readonly path: string;
  readonly majorVersion: number;
  /** The chart's folder, by which a version manager picks its Helm. */
  readonly cwd: string;
  readonly timeoutSeconds: number;
}

export interface TemplateOptions {
  readonly releaseName: string;
  readonly namespace: string;
  /** YAML texts. Later ones win. */
  readonly values: readonly string[];
  /** Further flags of `helm template`. */
  readonly flags: readonly string[];
  readonly allowFetch: boolean;
}

const versions = new StampedCache<number>();

/** Throws a `RenderError`. */
export async function findHelm(cwd: string, timeoutSeconds: number): Promise<Helm> {
  const path = findProgram('helm');
  if (path === undefined)
    throw new RenderError(
      'This chart is not measured, since helm is not on the PATH. Install Helm 3 or 4, or leave charts out with --sources or with "ignore" in .kubefit.yaml.',
      undefined,
      false,
    );
  const ask = async (scratch: string): Promise<number> => {
    const answer = await runProgram(path, ['version', '--short'], {
      cwd,
      env: environmentWithoutCluster(scratch),
      timeoutSeconds,
    });
    return Number(/\bv(\d+)\./.exec(answer.toString())?.[1] ?? 3);
  };
  try {
    return {
      path,
      cwd,
      timeoutSeconds,
      majorVersion: await versions.get(path, String(statOf(path)?.mtimeMs), () => withScratchFolder(ask)),
    };
  } catch (error) {
    throw error instanceof ProgramError
      ? new RenderError(`"helm version" failed: ${quoteProgram(error.message, [])}`, undefined, false)
      : error;
  }
}

async function writeFiles(folder: string, files: readonly ChartFile[]): Promise<void> {
  for (const inner of new Set(files.map(({ name }) => dirname(join(folder, name)))))
    await mkdir(inner, { recursive: true });
  for (const { name, data } of files) await writeFile(join(folder, name), data);
}

/** Throws a `ProgramError`. */
export function runTemplate(
  helm: Helm,
  chart: Chart,
  { releaseName, namespace, values, flags, allowFetch }: TemplateOptions,
): Promise<HelmOutput> {
  const wouldFetch = ({ name, data }: ChartFile): boolean =>
    !allowFetch && /(^|\/)values\.schema\.json$/.test(name) && refersToOtherSchemas(data.toString());
  return withScratchFolder(async (scratch) => {
    const copy = join(scratch, 'chart');
    const valuesFiles = values.map((text, index) => ({ name: `values-${index + 1}.yaml`, data: Buffer.from(text) }));
    // The ignore file has been applied already, and could hide the probes.
    await writeFiles(copy, [
      ...chart.files.filter((file) => file.name !== IGNORE_FILE && !wouldFetch(file)),
      ...probesFor(chart),
    ]);
    await writeFiles(scratch, valuesFiles);
    const args = [
      'template',
      `--namespace=${namespace}`,
      ...valuesFiles.map(({ name }) => `--values=${join(scratch, name)}`),
      ...flags,
      '--',
      releaseName,
      copy,
    ];
    try {
      return readOutput(
        (await runProgram(helm.path, args, { ...helm, env: environmentWithoutCluster(scratch) })).toString(),
      );
    } catch (error) {
      throw error instanceof ProgramError
        ? new ProgramError(error.message.replaceAll(copy, helm.cwd), error.hasEnded)
        : error;
    }
  });
}
