/** The Applications, cluster Secrets and settings in some paths, for the `argocd` commands. */
import { dirname } from 'node:path';
import { groupBy } from '../../core/model/group-by';
import { labelOf } from '../../core/model/identity';
import { unreadable } from '../../rules/unreadable';
import { MANIFESTS } from '../../sources/manifests/cache';
import type { Followed } from '../../workspace/deliveries/survey';
import { select } from '../../workspace/select';
import { Gap } from '../gap';
import { deployedBy, readFiles } from './forecast/deployed';
import type { Deployed, Outlooks } from './forecast/outlook';
import { definesApplications, isApplication } from './kinds';
import { sourcesOf } from './source';
import { child, withFields } from '../../core/model/access';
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
import { typeOfFolder } from './locate';
import { viewFrom } from './view';

export interface Survey {
  readonly objects: readonly SourceObject[];
  readonly findings: readonly Finding[];
}

/** Those in the selection as they are deployed, and all that these deploy in turn. */
function followedFrom(project: Project, selected: ReadonlySet<string>): SourceObject[] {
  const isWanted = ({ declaration: { origin, builtFrom }, parent }: Followed): boolean =>
    selected.has(origin.extent.file) ||
    (builtFrom !== undefined && selected.has(builtFrom)) ||
    (parent !== undefined && isWanted(parent));
  const byFile = groupBy(
    project.deliveries.survey?.followed.filter(isWanted) ?? [],
    ({ declaration }) => declaration.origin.extent.file,
  );
  const inOrder = [...new Set([...selected, ...byFile.keys()])].flatMap((file) => byFile.get(file) ?? []);
  // An Application that deploys itself is met once as it is written, and once with its own tracking annotation.
  const keyOf = ({ value, origin }: SourceObject): string =>
    `${origin.extent.file}:${origin.extent.range.start.line} ${labelOf(value)} ${child(value, 'spec')?.hash}`;
  return [...new Map(inOrder.map(({ declaration }) => [keyOf(declaration), declaration])).values()];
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
  const followed = project.deliveries.survey;
  const named = new Set(roots);
  const objects = [followedFrom(project, new Set(selection.files))];
  const failures = new Set(selection.files.flatMap((file) => followed?.failures.get(file) ?? []));
  for (const file of selection.files.filter(
    (path) => (named.has(path) || isManifestPath(path)) && !followed?.isRendered(path),
  )) {
    try {
      // This also finds a file that cannot be read, which may hold an Application.
      const otherText = named.has(file) || project.deliveries.isCandidate(file) ? undefined : project.files.read(file);
      if (otherText !== undefined && !alsoRead?.test(otherText)) continue;
      const manifest = await project.cached(MANIFESTS).get(file, task);
      const isFollowed = (followed?.followedIn(file).length ?? 0) > 0;
      objects.push(manifest.objects.filter(({ value }) => !isFollowed || !definesApplications(value)));
      if (named.has(file) || manifest.isKubernetes) findings.push(...manifest.problems.map(unreadable));
    } catch (error) {
      findings.push(
        unreadable({ location: startOfFile(file), message: `This file cannot be read: ${reasonOf(error)}.` }),
      );
    }
  }
  return { objects: objects.flat(), findings: [...findings, ...failures] };
}

/** What `--manifests` names, as if the Application's first source were there. */
async function givenManifests(
  project: Project,
  path: string,
  application: Mapping,
  task: Task,
): Promise<Deployed | Gap> {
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
  const recipe = await viewFrom(project, path).recipeAt(application, { source, type, root: path, folder: path });
  return deployedBy(project, recipe, task);
}

/** The manifests stand in for sources that are not found; for a lone Application, whether or not they are. */
function substituteFrom(project: Project, path: string, isAlone: boolean, task: Task): ForecastOptions['substitute'] {
  if (project.files.stamp(path) === undefined && !statOf(path))
    throw new InputError(`Cannot read --manifests ${path}: there is no such file or folder.`);
  let shared: Deployed | undefined;
  return async (application, find) => {
    const found = isAlone ? undefined : await find();
    if (found && !found.some((result) => result instanceof Gap)) return found;
    const given: Deployed | Gap =
      shared ??
      (await givenManifests(project, path, application, task).catch((error: unknown) =>
        error instanceof Gap ? error : Promise.reject(error),
      ));
    if (given instanceof Gap) return [given];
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
  const isAlone = owners.length === 1 && owners.every(({ value }) => isApplication(value));
  const substitute =
    options.manifests === undefined ? undefined : substituteFrom(project, options.manifests, isAlone, task);
  const forecaster = new Forecaster(project, task, { installationFor: options.installationFor, substitute });
  const all: Outlooks[] = [];
  for (const owner of owners) {
    const outlooks = await forecaster.outlooksOf(owner, project.policyFor(owner));
    if (outlooks) all.push(outlooks);
  }
  return all;
}
