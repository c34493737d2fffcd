/** The Applications, cluster Secrets and settings in some paths, for the `argocd` commands. */
import { dirname } from 'node:path';
import { unreadable } from '../../rules/unreadable';
import { MANIFESTS } from '../../sources/manifests/cache';
import { select } from '../../workspace/select';
import type { Deployed, Outlooks } from './forecast/outlook';
import { definesApplications, isApplication } from './kinds';
import { NotForecast, sourcesOf } from './source';
import { withFields } from '../../core/model/access';
import { EMPTY_MAPPING } from '../../core/model/build';
import { fromPlain } from '../../core/model/plain';
import type { SourceObject } from '../../core/model/source';
import type { Mapping } from '../../core/model/value';
import type { Finding } from '../../rules/finding';
import { startOfFile } from '../../core/text/location';
import { InputError, reasonOf } from '../../host/errors';
import { isManifestPath, statOf } from '../../host/files';
import type { Project } from '../../workspace/project';
import type { Task } from '../../host/task';
import { Forecaster, type ForecastOptions } from './forecast/forecaster';
import { follow, readFiles, recipeFor, typeOfFolder } from './locate';
import { viewFrom } from './view';

export interface Survey {
  readonly objects: readonly SourceObject[];
  readonly findings: readonly Finding[];
}

/** In a folder, only the files that may hold Applications are parsed, and those whose text `alsoRead` matches. */
export async function survey(
  project: Project,
  roots: readonly string[],
  task: Task,
  alsoRead?: RegExp,
): Promise<Survey> {
  const { findings, ...selection } = await select(project, roots, task);
  await project.deliveries.findFor(selection, task);
  const named = new Set(roots);
  const objects: (readonly SourceObject[])[] = [];
  for (const file of selection.files.filter((path) => named.has(path) || isManifestPath(path))) {
    try {
      // This also finds a file that cannot be read, which may hold an Application.
      const otherText = named.has(file) || project.deliveries.isCandidate(file) ? undefined : project.files.read(file);
      if (otherText !== undefined && !alsoRead?.test(otherText)) continue;
      const manifest = await project.cached(MANIFESTS).get(file, task);
      objects.push(manifest.objects);
      if (named.has(file) || manifest.isKubernetes) findings.push(...manifest.problems.map(unreadable));
    } catch (error) {
      findings.push(
        unreadable({ location: startOfFile(file), message: `This file cannot be read: ${reasonOf(error)}.` }),
      );
    }
  }
  return { objects: objects.flat(), findings };
}

/** What `--manifests` names, as if the Application's first source were there. */
async function givenManifests(
  project: Project,
  path: string,
  application: Mapping,
  task: Task,
): Promise<Deployed | NotForecast> {
  if (!statOf(path)?.isDirectory())
    return {
      type: 'Directory',
      folder: dirname(path),
      objects: await readFiles(project, [path], dirname(path), task),
    };
  const type = typeOfFolder(path);
  const source =
    type === 'Directory'
      ? withFields(undefined, { directory: fromPlain({ recurse: true }) })
      : (sourcesOf(application)[0] ?? EMPTY_MAPPING);
  return follow(
    project,
    recipeFor(viewFrom(project, path).repositories, path, application, { source, type, root: path, folder: path }),
    task,
  );
}

/** The manifests stand in for sources that are not found; for a lone Application, whether or not they are. */
function substituteFrom(project: Project, path: string, isAlone: boolean, task: Task): ForecastOptions['substitute'] {
  if (project.files.stamp(path) === undefined && !statOf(path))
    throw new InputError(`Cannot read --manifests ${path}: there is no such file or folder.`);
  let shared: Deployed | undefined;
  return async (application, find) => {
    const found = isAlone ? undefined : await find();
    if (found && !found.some((result) => result instanceof NotForecast)) return found;
    const given: Deployed | NotForecast =
      shared ??
      (await givenManifests(project, path, application, task).catch((error: unknown) =>
        error instanceof NotForecast ? error : Promise.reject(error),
      ));
    if (given instanceof NotForecast) return [given];
    if (given.objects.length === 0) throw new InputError(`--manifests ${path} holds no Kubernetes objects.`);
    if (given.type === 'Directory') shared = given;
    return [given];
  };
}

export async function forecastAll(
  project: Project,
  objects: readonly SourceObject[],
  task: Task,
  options: Pick<ForecastOptions, 'installationFor'> & { readonly manifests?: string },
): Promise<Outlooks[]> {
  const owners = objects.filter(({ value }) => definesApplications(value));
  const isAlone = owners.length === 1 && isApplication(owners[0]!.value);
  const substitute =
    options.manifests === undefined ? undefined : substituteFrom(project, options.manifests, isAlone, task);
  const forecaster = new Forecaster(project, task, { installationFor: options.installationFor, substitute });
  const all: Outlooks[] = [];
  for (const owner of owners) {
    const deployment = project.deploymentOf(owner);
    all.push(
      (await forecaster.outlooksOf(
        { ...owner, value: deployment?.value ?? owner.value },
        project.policyFor(owner, { deployment }),
      ))!,
    );
  }
  return all;
}
