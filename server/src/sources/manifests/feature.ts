import { isManifestPath } from '../../host/files';
import type { Feature } from '../../workspace/feature';
import { judgeTogether } from '../../workspace/judging';
import { readManifest } from './read';

/** Plain YAML and JSON files. */
export const manifests: Feature = {
  title: 'Manifests',
  source: {
    kind: 'manifest',

    async find(project, { roots, files }) {
      const named = new Set(roots);
      const isRead = (file: string): boolean => isManifestPath(file) || (named.has(file) && !file.endsWith('.go'));
      const read = project.usesSource('manifest') ? files.filter(isRead) : [];
      return {
        claimed: new Set(read),
        deliveries: read.map((path) => ({
          inputs: { source: 'manifest', path, parameters: { isNamed: named.has(path) } },
          isDefault: true,
        })),
      };
    },

    render: (project, { path, parameters }, task) => readManifest(project, path, parameters?.isNamed ?? false, task),

    async analyseOpenFile(project, file, task) {
      if (!isManifestPath(file)) return undefined;
      const { objects, findings } = await readManifest(project, file, false, task);
      return { reports: await judgeTogether(project, objects, task), findings, releases: [] };
    },
  },
};
