/** Runs the user's helm, kustomize, kubectl and git: without a shell, for a limited time, and a few at once. */
import { spawn } from 'node:child_process';
import { accessSync, constants } from 'node:fs';
import { mkdtemp, realpath, rm } from 'node:fs/promises';
import { availableParallelism, tmpdir } from 'node:os';
import { basename, delimiter, isAbsolute, join } from 'node:path';
import { MAX_FILE_BYTES } from '../core/model/capacity';
import { formatSize } from '../core/text/format';
import { reasonOf } from './errors';
import { statOf } from './files';

const MAX_ERROR_LENGTH = 64 * 1024;

/** A program did not give its result. The message is for the user. */
export class ProgramError extends Error {
  constructor(
    message: string,
    /** Whether it ran to its end, so that the same input would fail again. */
    readonly hasEnded = false,
  ) {
    super(message);
  }
}

export interface RunOptions {
  readonly cwd: string;
  readonly env: NodeJS.ProcessEnv;
  readonly timeoutSeconds: number;
  readonly input?: string;
  readonly maxBytes?: number;
}

function isExecutable(path: string): boolean {
  try {
    accessSync(path, constants.X_OK);
    return statOf(path)?.isFile() ?? false;
  } catch {
    return false;
  }
}

/** Relative entries of PATH are passed over: they would find a file of the repository. */
export function findProgram(name: string): string | undefined {
  const file = process.platform === 'win32' ? `${name}.exe` : name;
  const folders = (process.env.PATH ?? '').split(delimiter).filter((folder) => isAbsolute(folder));
  return folders.map((folder) => join(folder, file)).find(isExecutable);
}

/** The user's environment without any way to a cluster, and without plugins. `scratch` is a folder of our own. */
export function environmentWithoutCluster(scratch: string): NodeJS.ProcessEnv {
  const kept = Object.entries(process.env).filter(
    ([name]) => !/^(KUBE|KUSTOMIZE_|HELM_(KUBE|DRIVER|NAMESPACE|DEBUG|MEMORY))/i.test(name),
  );
  const absent = join(scratch, 'absent');
  return {
    ...Object.fromEntries(kept),
    KUBECONFIG: absent,
    KUBERC: 'off',
    HELM_PLUGINS: absent,
    HELM_NO_PLUGINS: '1',
    GIT_TERMINAL_PROMPT: '0',
  };
}

/** Resolves to its standard output. Throws a `ProgramError`. */
export function runProgram(
  program: string,
  args: readonly string[],
  { cwd, env, timeoutSeconds, input, maxBytes = MAX_FILE_BYTES }: RunOptions,
): Promise<Buffer> {
  return new Promise((resolve, reject) => {
    const name = basename(program);
    const child = spawn(program, args, { cwd, env, windowsHide: true });
    const chunks: Buffer[] = [];
    let bytes = 0;
    let errors = '';
    const stop = (message: string): void => {
      clearTimeout(timer);
      child.kill('SIGKILL');
      // A process that it started may hold the pipes open.
      for (const stream of child.stdio) stream?.destroy();
      reject(new ProgramError(message));
    };
    const timer = setTimeout(
      () => stop(`${name} was stopped at its time limit of ${timeoutSeconds} s.`),
      timeoutSeconds * 1000,
    );
    child.stdout.on('data', (chunk: Buffer) => {
      chunks.push(chunk);
      bytes += chunk.length;
      if (bytes > maxBytes) stop(`${name} wrote more than the ${formatSize(maxBytes)} that kubefit reads.`);
    });
    child.stderr
      .setEncoding('utf8')
      .on('data', (text: string) => (errors += errors.length < MAX_ERROR_LENGTH ? text : ''));
    child.on('error', (error) => stop(`${name} could not be started: ${reasonOf(error)}.`));
    child.on('close', (status, signal) => {
      clearTimeout(timer);
      if (status === 0) resolve(Buffer.concat(chunks));
      else
        reject(
          new ProgramError(
            errors.trim() || `${name} ended with ${signal ?? `status ${status}`}, and gave no reason.`,
            status !== null,
          ),
        );
    });
    // One that ends before it has read its input says why on its own.
    child.stdin.on('error', () => {}).end(input);
  });
}

/** A private folder that lasts as long as `work`. */
export async function withScratchFolder<Result>(work: (folder: string) => Promise<Result>): Promise<Result> {
  const folder = await realpath(await mkdtemp(join(tmpdir(), 'kubefit-')));
  try {
    return await work(folder);
  } finally {
    await rm(folder, { recursive: true, force: true });
  }
}

const MAX_AT_ONCE = 4;
const waiting: (() => void)[] = [];
let running = 0;

/** Starts `work` once there is a core for it. `work` must not wait for another turn. */
export async function inTurn<Result>(work: () => Promise<Result>): Promise<Result> {
  if (running >= Math.min(MAX_AT_ONCE, availableParallelism()))
    await new Promise<void>((resolve) => waiting.push(resolve));
  else running++;
  try {
    return await work();
  } finally {
    const next = waiting.shift();
    if (next) next();
    else running--;
  }
}
