import { dirname, join } from 'node:path';
import type { PathSettings } from '../settings/settings';
import { relativePosix } from '../host/files';
import type { Project } from './project';

/** What `.kubefit.yaml` says about one file. Throws a `ConfigError`. */
export function pathSettingsFor({ configs }: Project, file: string): PathSettings {
  const config = configs.configFor(file);
  return config.settings.forPath(relativePosix(dirname(config.file ?? file), file));
}

export function isInside(folder: string, path: string): boolean {
  return path === folder || path.startsWith(join(folder, '/'));
}

/** For a message: from the workspace folder that holds it. */
export function shortPath({ options }: Project, path: string): string {
  const folder = options.folders.find((candidate) => isInside(candidate, path));
  return folder === undefined ? path : relativePosix(folder, path) || '.';
}
