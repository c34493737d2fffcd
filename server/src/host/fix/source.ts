import type { Span } from '../../engine/text/location';
import type { YamlFile } from '../../engine/yaml/file';
import { manifestOf, type Manifest } from '../../engine/yaml/objects';
import type { Project } from '../project';

/** A file as fixes see it. */
export interface Source {
  readonly file: string;
  readonly yaml: YamlFile;
  readonly manifest: Manifest;
  /** Set for a chart's template, whose tags are blanked in `yaml`. No edit may touch one. */
  readonly tags?: readonly Span[];
  /** Text around the tags that may not be shared through an anchor. */
  readonly keepOut?: readonly Span[];
}

export function sourceOf(project: Project, file: string, yaml: YamlFile): Source {
  return { file, yaml, manifest: manifestOf(file, yaml) };
}
