/** Why an Application cannot sync what it deploys. */
import { identityOf } from '../../core/model/identity';
import type { SourceObject } from '../../core/model/source';
import { formatBytes, formatCount, formatSize } from '../../core/text/format';
import { startOfFile } from '../../core/text/location';
import { finding, type Finding } from '../../rules/finding';
import { Echoes } from '../../workspace/deliveries/echo';
import { shortPath } from '../../workspace/path-settings';
import type { Project } from '../../workspace/project';
import { DIRECTORY_TOO_LARGE } from './codes';
import { applierOf, syncedBy } from './deliveries';
import { filesOverLimit } from './directory';
import type { Outlooks } from './forecast/outlook';
import { viewFrom } from './view';

const LISTED_FILES = 5;

async function directoryFindings(project: Project, { value, origin }: SourceObject): Promise<Finding[]> {
  const view = viewFrom(project, origin.extent.file);
  const limit = view.installation.maxDirectoryBytes;
  const byFolder = new Map<string, Finding>();
  for (const { recipe, applier } of await syncedBy(view)(value)) {
    const files =
      recipe.type === 'Directory' && !byFolder.has(recipe.folder) ? filesOverLimit(project, recipe, limit) : [];
    if (files.length === 0) continue;
    const total = files.reduce((sum, { bytes }) => sum + bytes, 0);
    const sentences = [
      `The ${applier.name} cannot sync: the manifests in ${shortPath(project, recipe.folder)} are ${formatBytes(total - limit)}`,
      `over what Argo CD reads from a folder (${formatCount(total)} of ${formatCount(limit)} bytes).`,
      'It would say "exceeded max combined manifest file size". Split the Application, or list the files in a kustomization.',
    ];
    const related = files
      .slice(0, LISTED_FILES)
      .map(({ file, bytes }) => ({ location: startOfFile(file), message: formatSize(bytes) }));
    byFolder.set(
      recipe.folder,
      finding(DIRECTORY_TOO_LARGE, { message: sentences.join(' '), location: origin.headline, related }),
    );
  }
  return [...byFolder.values()];
}

export async function syncFindings(project: Project, { owner, outlooks }: Outlooks): Promise<Finding[]> {
  const { installation } = viewFrom(project, owner.origin.extent.file);
  const echoes = new Echoes(project, owner.origin.headline);
  for (const { application, deployed } of outlooks) {
    const lead = `Application ${identityOf(application).name} cannot sync`;
    for (const { objects } of deployed) echoes.addObjects(objects, applierOf(application, installation), lead);
  }
  return [...echoes.findings, ...(await directoryFindings(project, owner))];
}
