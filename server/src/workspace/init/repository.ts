import type { Report } from '../../rules/judge';
import type { Project } from '../project';

/** What `init` looks at. */
export interface Repository {
  readonly project: Project;
  /** The folder of the settings. */
  readonly top: string;
  /** A path directly in the folder that was named, by which its settings and Makefile are found. */
  readonly inside: string;
  readonly files: readonly string[];
}

export function fileOf({ object }: Report): string {
  return object.origin.extent.file;
}
