import { kustomizationIn, kustomizations, pathOf } from './locate';

/** A kustomization, its bases, and the files of their resources. */
export function kustomizedFiles(folder: string): string[] {
  const files = new Set([kustomizationIn(folder) ?? []].flat());
  const unread = [...files];
  for (const file of unread) {
    for (const reference of kustomizations.get(file)?.references ?? []) {
      const path = reference.role === 'resource' ? pathOf(reference, file) : undefined;
      const base = path === undefined ? undefined : kustomizationIn(path);
      if (base !== undefined && !files.has(base)) unread.push(base);
      if (path !== undefined) files.add(base ?? path);
    }
  }
  return [...files];
}
