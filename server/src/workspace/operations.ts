/** Every operation of the front door. A line here makes one a method of the workspace. */
import type { Operations } from './operation';

/** Over files and folders. They may take long, and an editor runs them on another thread. */
export const FILE_OPERATIONS = {
  // The command line's.
  proposeSetup: async () => (await import('./init/operations')).proposeSetup,
  writeSetup: async () => (await import('./init/operations')).writeSetup,
  // The editor's.
} satisfies Operations;
