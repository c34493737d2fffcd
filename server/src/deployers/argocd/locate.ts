/** From an Application's source to its folder, and to the objects that come of it. */
import { readdirSync } from 'node:fs';
import { join, resolve } from 'node:path';
import type { Deployed } from './forecast/outlook';
import { destinationNamespace } from './sync';
import {
  NotForecast,
  directoryFilter,
  explicitTypeOf,
  helmParametersOf,
  inlineValuesOf,
  isSet,
  sourcesOf,
  withKustomizeOverrides,
  type SourceType,
} from './source';
import { isCrdsName, nameInOwnChart } from '../../sources/helm/model/chart';
import { getItems, getString } from '../../core/model/access';
import { identityOf } from '../../core/model/identity';
import type { SourceObject, SourceProblem } from '../../core/model/source';
import type { Mapping } from '../../core/model/value';
import { reasonOf } from '../../host/errors';
import { relativePosix, statOf } from '../../host/files';
import { isChart } from '../../sources/helm/locate';
import { kustomizationIn } from '../../sources/kustomize/locate';
import type { Project } from '../../workspace/project';
import { Cancelled, type Task } from '../../host/task';
import { MANIFESTS } from '../../sources/manifests/cache';
import type { Repositories } from './repositories';

export interface Located {
  readonly source: Mapping;
  readonly type: SourceType;
  readonly root: string;
  readonly folder: string;
}

/** All that decides what a source deploys, besides the files. Equal recipes are followed once. */
export interface Recipe extends Located {
  readonly chart?: {
    readonly releaseName: string;
    readonly namespace?: string;
    readonly valuesFiles: readonly string[];
  };
}

export function typeOfFolder(folder: string): SourceType {
  return isChart(folder) ? 'Helm' : kustomizationIn(folder) === undefined ? 'Directory' : 'Kustomize';
}

/** `file` holds the Application. Throws `NotForecast`. */
export function locate(repositories: Repositories, file: string, source: Mapping): Located {
  const [repoUrl = '', path = '', chart] = ['repoURL', 'path', 'chart'].map((key) => getString(source, key));
  if (chart || repoUrl.startsWith('oci://'))
    throw new NotForecast(
      `its ${chart ? `chart ${chart}` : 'source'} comes from a registry, and is not in the workspace`,
    );
  const root = repositories.rootWith(file, repoUrl, path);
  const folder = resolve(root, path);
  if (!statOf(folder)?.isDirectory()) throw new NotForecast(`its path "${path}" is not a folder`);
  return { source, root, folder, type: explicitTypeOf(source) ?? typeOfFolder(folder) };
}

function valuesFilesOf(
  repositories: Repositories,
  file: string,
  application: Mapping,
  { source, root, folder }: Located,
): string[] {
  return getItems(source, 'helm', 'valueFiles').flatMap((entry) => {
    const name = getString(entry) ?? '';
    const [, reference, inner = ''] = /^\$([\w-]+)\/(.*)/.exec(name) ?? [];
    const lender =
      reference === undefined
        ? undefined
        : sourcesOf(application).find((other) => getString(other, 'ref') === reference);
    const top =
      lender && getString(lender, 'repoURL') !== getString(source, 'repoURL')
        ? repositories.rootWith(file, getString(lender, 'repoURL') ?? '', '')
        : root;
    const path = lender ? join(top, inner) : join(name.startsWith('/') ? root : folder, name);
    if (!relativePosix(top, path).startsWith('../') && statOf(path)?.isFile()) return [path];
    if (isSet(source, 'helm', 'ignoreMissingValueFiles') && !/:\/\/|\*/.test(name)) return [];
    throw new NotForecast(`its values file "${name.replace(/\/\/[^/@]*@/, '//')}" is not in the workspace`);
  });
}

/** Throws `NotForecast`. */
export function recipeFor(repositories: Repositories, file: string, application: Mapping, located: Located): Recipe {
  const { source, type } = located;
  if (type === 'Plugin') throw new NotForecast('a plugin makes its manifests, and kubefit runs no plugins');
  if (getItems(source, 'kustomize', 'components').length > 0)
    throw new NotForecast('it adds components to its kustomization, and kubefit builds that only as it is written');
  if (type !== 'Helm') return located;
  const releaseName = getString(source, 'helm', 'releaseName') || identityOf(application).name;
  const namespace = getString(source, 'helm', 'namespace') || destinationNamespace(application);
  return {
    ...located,
    chart: { releaseName, namespace, valuesFiles: valuesFilesOf(repositories, file, application, located) },
  };
}

/** Not `walkFolder`: Argo CD also deploys what is in `vendor` or `testdata`. */
function filesUnder(folder: string, recurses: boolean): string[] {
  return readdirSync(folder, { withFileTypes: true })
    .sort((a, b) => (a.name < b.name ? -1 : 1))
    .flatMap((entry) => {
      const path = join(folder, entry.name);
      if (!entry.isDirectory()) return entry.isFile() || statOf(path)?.isFile() ? [path] : [];
      return recurses && entry.name !== '.git' && entry.name !== 'node_modules' ? filesUnder(path, true) : [];
    });
}

function refuse([problem]: readonly SourceProblem[], root: string): void {
  if (problem)
    throw new NotForecast(
      `${relativePosix(root, problem.location.file)}:${problem.location.range.start.line + 1} cannot be measured. ${problem.message.replace(/\.$/, '')}`,
    );
}

/** Throws `NotForecast`. */
export async function readFiles(
  project: Project,
  files: readonly string[],
  root: string,
  task: Task,
): Promise<SourceObject[]> {
  const found: (readonly SourceObject[])[] = [];
  for (const file of files) {
    if (file.endsWith('.jsonnet'))
      throw new NotForecast(`${relativePosix(root, file)} is Jsonnet, which kubefit does not evaluate`);
    const { objects, problems, isKubernetes } = await project.cached(MANIFESTS).get(file, task);
    if (!isKubernetes || project.files.read(file).includes('+argocd:skip-file-rendering')) continue;
    if (!objects.some(({ stale }) => stale)) refuse(problems, root);
    found.push(objects);
  }
  return found.flat();
}

async function objectsOf(
  project: Project,
  { source, type, root, folder, chart }: Recipe,
  task: Task,
): Promise<readonly SourceObject[]> {
  if (chart) {
    const { renderChart } = await import('../../sources/helm/render');
    const inline = inlineValuesOf(source);
    const { objects, problems } = await renderChart(project, folder, {
      ...chart,
      ...helmParametersOf(source),
      values: inline === undefined ? [] : [inline],
    });
    refuse(problems, root);
    return isSet(source, 'helm', 'skipCrds')
      ? objects.filter((object) => !('fileName' in object && isCrdsName(nameInOwnChart(String(object.fileName)))))
      : objects;
  }
  if (type === 'Kustomize') {
    const { buildKustomization } = await import('../../sources/kustomize/build');
    const { objects, problems } = await buildKustomization(project, folder);
    refuse(problems, root);
    return objects.map((object) => ({ ...object, value: withKustomizeOverrides(object.value, source) }));
  }
  const isRead = directoryFilter(source);
  return readFiles(
    project,
    filesUnder(folder, isSet(source, 'directory', 'recurse')).filter((file) => isRead(relativePosix(folder, file))),
    root,
    task,
  );
}

export async function follow(project: Project, recipe: Recipe, task: Task): Promise<Deployed | NotForecast> {
  try {
    return { type: recipe.type, folder: recipe.folder, objects: await objectsOf(project, recipe, task) };
  } catch (error) {
    if (error instanceof Cancelled) throw error;
    return error instanceof NotForecast ? error : new NotForecast(`its source cannot be read: ${reasonOf(error)}`);
  }
}
