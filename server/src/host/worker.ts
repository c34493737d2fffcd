/**
 * The worker: this program's own command line, run once more. A process and not a thread, so that neither its garbage
 * collection nor its running out of memory reaches the one that answers keystrokes.
 */
import { spawn } from 'node:child_process';

const ROLE = 'KUBEFIT_WORKER';

/** One end of the line between the two processes. Messages are copied as by `structuredClone`. */
export interface Line<Sent, Received> {
  send(message: Sent): void;
  onMessage(listener: (message: Received) => void): void;
}

export function isWorker(): boolean {
  return process.env[ROLE] !== undefined && process.send !== undefined;
}

/** `onEnd` is called once, with the cause as the end of a sentence. */
export function startWorker<Sent extends object, Received>(onEnd: (cause: string) => void): Line<Sent, Received> {
  // A single executable has its own name in the place of a script's.
  const args = process.argv.slice(process.argv[1] === process.argv0 ? 2 : 1);
  const child = spawn(process.execPath, args, {
    env: { ...process.env, [ROLE]: '1' },
    // Standard output carries the protocol, so the worker writes to standard error.
    stdio: ['ignore', 2, 2, 'ipc'],
    serialization: 'advanced',
    windowsHide: true,
  });
  void new Promise<string>((resolve) => {
    child.once('exit', (status, signal) => resolve(signal ? `it was ended by ${signal}` : `it exited with ${status}`));
    child.on('error', (error) => {
      child.kill();
      resolve(error.message);
    });
  }).then(onEnd);
  return {
    // Its end tells why a message could not be sent.
    send: (message) => void child.send(message, () => {}),
    onMessage: (listener) => void child.on('message', (message) => listener(message as Received)),
  };
}

/** In the worker, which ends with the process that started it. */
export function lineToParent<Sent, Received>(): Line<Sent, Received> {
  process.once('disconnect', () => process.exit());
  return {
    send: (message) => void process.send?.(message),
    onMessage: (listener) => void process.on('message', (message) => listener(message as Received)),
  };
}
