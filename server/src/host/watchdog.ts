/**
 * Ends our children, and removes our scratch folders, however this process or thread ends: no handler runs on
 * SIGKILL, and none in a worker. A small shell holds the latest list of both, and acts on it once its input closes.
 * Windows needs none for children, since Node puts them in a job that ends with it.
 */
import { spawn } from 'node:child_process';
import type { Socket } from 'node:net';
import { tmpdir } from 'node:os';

export const SCRATCH_PREFIX = 'kubefit-';

const SCRIPT = `
while read -r line; do left=$line; done
for each in $left; do case $each in [0-9]*) kill -s KILL -- "-$each";; esac; done
for each in $left; do case $each in ${SCRATCH_PREFIX}*) command -p rm -rf "./$each";; esac; done`;

export const HAS_PROCESS_GROUPS = process.platform !== 'win32';

const watched = new Set<number | string>();
let input: Socket | undefined;

function start(): Socket {
  const shell = spawn('/bin/sh', ['-c', SCRIPT], {
    cwd: tmpdir(),
    env: {},
    detached: true,
    stdio: ['pipe', 'ignore', 'ignore'],
  });
  // On a system without a shell, children still end at their time limit.
  shell.on('error', () => {}).unref();
  return (shell.stdin as Socket).on('error', () => {}).unref();
}

function tell(): void {
  if (HAS_PROCESS_GROUPS) (input ??= start()).write(`${[...watched].join(' ')}\n`);
}

/** A process group's id, or a scratch folder's name. The result is to be called once it has gone. */
export function watch(leftover: number | string): () => void {
  watched.add(leftover);
  tell();
  return () => void (watched.delete(leftover) && tell());
}
