/**
 * The front door: all that the command line and the language server ask of kubefit. A workspace owns every cache.
 * What goes in and what comes out is plain data, with absolute paths.
 */
import { FEATURES } from './features';
import { flagsOf } from './settings/declare';
import { methodsOf, runnerOn, type Methods } from './workspace/operation';
import { FILE_OPERATIONS } from './workspace/operations';
import { Project, type ProjectOptions } from './workspace/project';

export { InputError } from './host/errors';
export { Cancelled } from './host/task';
export type { Flag, FlagForm } from './settings/declare';
export { ConfigError } from './settings/read';
export type * from './workspace/init/operations';
export type { Control } from './workspace/operation';

export type WorkspaceOptions = ProjectOptions;

/** Their uses go into `WorkspaceOptions.flags`. */
export const FEATURE_FLAGS = flagsOf(FEATURES);

/** Its operations throw an `InputError`, a `ConfigError` or `Cancelled`. Anything else is a bug. */
export interface Workspace extends Methods<typeof FILE_OPERATIONS> {
  /** From now on this text stands for the file: an editor's document, or standard input. */
  open(file: string, text: string): void;
}

export function createWorkspace(options: WorkspaceOptions): Workspace {
  const project = new Project(options, FEATURES);
  return {
    ...methodsOf(FILE_OPERATIONS, runnerOn(project, FILE_OPERATIONS)),
    open: (file, text) => void project.files.setOpen(file, text),
  };
}
