import { afterEdits } from '../../fixes/file';
import { maskAtOnce, type MaskedFile } from '../../sources/helm/model/mask';
import { applyEdits, type TextEdit } from '../../core/text/edit';
import type { YamlFile } from '../../core/yaml/file';
import { manifestOf, type Manifest } from '../../core/yaml/objects';
import { knownChartOf } from '../../sources/helm/known-charts';
import { isChartTemplate } from '../../sources/helm/locate';
import { maskedFileOf } from '../../sources/helm/masked';
import type { Project } from '../project';

/** A file as fixes see it. */
export interface Source {
  readonly file: string;
  readonly yaml: YamlFile;
  readonly manifest: Manifest;
  /** Set for a Helm template. Its tags are blanked in `yaml`, and no edit may touch one. */
  readonly masked?: MaskedFile;
  /** As it is written, tags and all. */
  readonly written: YamlFile['text'];
}

export function sourceOf(project: Project, file: string, yaml: YamlFile): Source {
  const manifest = manifestOf(file, yaml);
  const chart = knownChartOf(project, file);
  const isTemplate = manifest.isTemplate || (chart !== undefined && isChartTemplate(file, chart));
  const masked = isTemplate ? maskedFileOf(project, file) : undefined;
  return masked
    ? {
        file,
        yaml: masked.yaml,
        manifest: manifestOf(file, masked.yaml, { isMasked: true }),
        masked,
        written: yaml.text,
      }
    : { file, yaml, manifest, written: yaml.text };
}

/** For a second round of edits. */
export function editedSource(source: Source, edits: readonly TextEdit[]): Pick<Source, 'yaml' | 'masked'> {
  if (edits.length === 0) return source;
  if (!source.masked) return { yaml: afterEdits(source.yaml, edits) };
  const masked = maskAtOnce(applyEdits(source.written.toString(), edits));
  return { yaml: masked.yaml, masked };
}
