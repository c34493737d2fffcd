import { join } from 'node:path';
import { createWorkspace, type WorkspaceOptions } from '../../server/src/index';
import { folderWith, type Tree } from './cli';

/** `kubefit check` on a folder with these files, in this process. */
export async function checked(
  files: Tree,
  options: Partial<WorkspaceOptions> & { object?: string; path?: string } = {},
) {
  const folder = folderWith(files);
  const workspace = createWorkspace({ folders: [folder], trusted: true, ...options });
  const result = await workspace.checkInDetail({ paths: [join(folder, options.path ?? '.')], object: options.object });
  return { ...result, folder, codes: result.findings.map(({ code }) => code.name) };
}
