import { YamlFile } from '../../core/yaml/file';
import { manifestOf, type Manifest } from '../../core/yaml/objects';
import type { Files } from '../../host/files';
import type { Task } from '../../host/task';

export interface CachedManifest extends Manifest {
  /** It tells Argo CD to leave it out of a directory. */
  readonly isSkipped: boolean;
}

/** Applications and what they deploy, each file read again only when it has changed. */
export class ManifestCache {
  private readonly entries = new Map<string, { readonly stamp?: string; readonly manifest: CachedManifest }>();

  constructor(private readonly files: Files) {}

  /** Throws where the file cannot be read. */
  async get(file: string, task: Task): Promise<CachedManifest> {
    await task.pause();
    const stamp = this.files.stamp(file);
    const known = this.entries.get(file);
    if (known && known.stamp === stamp) return known.manifest;
    const text = this.files.read(file);
    const yaml = await (this.files.open.get(file)?.yamlWhenRead() ?? task.run(YamlFile.readInSteps(text)));
    const manifest = { ...manifestOf(file, yaml), isSkipped: text.includes('+argocd:skip-file-rendering') };
    this.entries.set(file, { stamp, manifest });
    return manifest;
  }
}
