/** Builds a kustomization with the user's `kustomize`, or else `kubectl`. */
import { realpathSync } from 'node:fs';
import { writeFile } from 'node:fs/promises';
import { basename, dirname, isAbsolute, join, resolve } from 'node:path';
import { DEFAULT_TIMEOUT_SECONDS } from '../../core/settings/programs';
import { provenanceOf, withoutProvenance, wrapperFor } from './provenance';
import type { SourceObject, SourceProblem } from '../../core/model/source';
import { startOfFile } from '../../core/text/location';
import { YamlFile } from '../../core/yaml/file';
import { manifestOf } from '../../core/yaml/objects';
import { relativePosix } from '../../host/files';
import {
  ProgramError,
  environmentWithoutCluster,
  findProgram,
  inTurn,
  runProgram,
  withScratchFolder,
} from '../../host/program';
import type { Project } from '../../workspace/project';
import {
  HOW_TO_ALLOW_FETCH,
  RenderError,
  StampedCache,
  problemOf,
  quoteProgram,
  requireTrust,
  type Rendering,
} from '../rendering';
import { Task } from '../../host/task';
import { kustomizationIn } from './locate';
import { Origins, type Source } from './origins';
import { secretsOf } from './secrets';
import { KustomizeTree } from './tree';
import { KUSTOMIZE_SETTING } from './settings';

export interface BuiltObject extends SourceObject, Source {}

export interface Build extends Rendering {
  readonly objects: readonly BuiltObject[];
}

interface Builder {
  readonly program: string;
  readonly args: readonly string[];
  readonly timeoutSeconds: number;
  readonly allowFetch: boolean;
}

function builderFor(project: Project, file: string): Builder {
  const { timeoutSeconds = DEFAULT_TIMEOUT_SECONDS, loadOutsideRoot } = project.setting(KUSTOMIZE_SETTING, file) ?? {};
  const kustomize = findProgram('kustomize');
  const program = kustomize ?? findProgram('kubectl');
  if (program === undefined)
    throw new RenderError(
      'This kustomization is not measured, since neither kustomize nor kubectl is on the PATH. Install one, or leave kustomizations out with --sources or with "ignore" in .kubefit.yaml.',
    );
  const args = [
    kustomize ? 'build' : 'kustomize',
    ...(loadOutsideRoot ? ['--load-restrictor=LoadRestrictionsNone'] : []),
  ];
  return { program, args, timeoutSeconds, allowFetch: project.options.allowFetch ?? false };
}

/** kustomize has no switch for this, so its inputs are looked through first. */
function refuseToFetch({ remotes, kustomizations }: KustomizeTree): void {
  const [remote] = remotes;
  if (remote)
    throw new RenderError(
      `Not built, since kustomize would fetch ${remote.target.replace(/\/\/[^/@]*@/, '//')}. To let it, ${HOW_TO_ALLOW_FETCH}.`,
      remote.location,
    );
  for (const { file, yaml } of kustomizations) {
    const broken = yaml.documents.find(({ refusal }) => refusal);
    const offset = broken && broken.start + broken.refusal!.offset;
    if (offset !== undefined)
      throw new RenderError(`This kustomization cannot be read. ${broken!.refusal!.message}`, {
        file,
        range: yaml.text.rangeOf({ start: offset, end: offset }),
      });
  }
}

function adviceFor(message: string, folder: string): string {
  if (/--enable-helm|external plugins disabled|alpha-plugins|unable to find plugin root/.test(message))
    return 'kubefit runs no plugins. Build it yourself, and pipe the result to "kubefit check -".';
  return /is not in or below/.test(message)
    ? 'If that is meant, set kustomize.loadOutsideRoot in .kubefit.yaml.'
    : `Mend it until "kustomize build" works in ${basename(folder)}.`;
}

function failureOf({ message, hasEnded }: ProgramError, tree: KustomizeTree, { allowFetch }: Builder): RenderError {
  if (!hasEnded)
    return new RenderError(
      `This kustomization is not measured: ${message} kustomize.timeoutSeconds in .kubefit.yaml sets the time limit.`,
      undefined,
      false,
    );
  // kustomize first tries every folder as a file, and reports that too.
  const cause = message.replace(
    /accumulating resources: accumulation err='accumulating resources from '[^']*': [^]*?(must resolve to a file|is a directory)': |recursed accumulation of path '[^']*': /g,
    '',
  );
  return new RenderError(
    `kustomize cannot build this: ${quoteProgram(cause, secretsOf(tree)).replace(/\.?$/, '.')} ${adviceFor(message, dirname(tree.file))}`,
    undefined,
    !allowFetch,
  );
}

/** The output, and the folder that the origins in it start from. */
function run(tree: KustomizeTree, builder: Builder): Promise<{ output: string; from: string }> {
  return withScratchFolder(async (scratch) => {
    const folder = dirname(tree.file);
    const way = relativePosix(scratch, realpathSync(folder));
    await writeFile(join(scratch, 'kustomization.yaml'), wrapperFor(way, tree.kustomizations[0]?.value));
    const env = { ...environmentWithoutCluster(scratch), ...(!builder.allowFetch && { GIT_ALLOW_PROTOCOL: 'none' }) };
    // No relative path leads to another Windows drive, and kustomize takes no other.
    const output = await runProgram(builder.program, [...builder.args, isAbsolute(way) ? folder : scratch], {
      ...builder,
      cwd: folder,
      env,
    });
    return { output: output.toString(), from: scratch };
  });
}

async function build(tree: KustomizeTree, builder: Builder): Promise<Build> {
  const { output, from } = await inTurn(() => run(tree, builder)).catch((error: unknown) =>
    Promise.reject(error instanceof ProgramError ? failureOf(error, tree, builder) : error),
  );
  const manifest = manifestOf(tree.file, await new Task().run(YamlFile.readInSteps(output)));
  const folder = dirname(tree.file);
  const asUserNamesIt = (path: string): string =>
    resolve(folder, relativePosix(realpathSync(folder), resolve(from, path)));
  const origins = new Origins(tree);
  const objects: BuiltObject[] = [];
  for (const { value } of manifest.objects) {
    const provenance = provenanceOf(value);
    const source = await origins.sourceOf(value, provenance && { ...provenance, file: asUserNamesIt(provenance.file) });
    objects.push({
      ...source,
      value: withoutProvenance(value, tree.kustomizations[0]?.value),
      source: 'kustomize',
      builtFrom: tree.file,
      certainty: 'exact',
      stale: false,
    });
  }
  const problems = manifest.problems.map(
    ({ message }): SourceProblem => ({
      location: startOfFile(tree.file),
      message: `What this kustomization builds cannot all be measured. ${message}`,
    }),
  );
  return { objects, problems };
}

const builds = new StampedCache<Build>();

/** The program runs only where a file has changed since the last call. A failure is among the problems. */
export async function buildTree(project: Project, tree: KustomizeTree): Promise<Build> {
  try {
    requireTrust(project);
    const builder = builderFor(project, tree.file);
    if (!builder.allowFetch) refuseToFetch(tree);
    return await builds.get(tree.file, JSON.stringify(builder) + tree.stamp, () => build(tree, builder));
  } catch (error) {
    return { objects: [], problems: [problemOf(error, tree.file)] };
  }
}

export async function buildKustomization(project: Project, folder: string): Promise<Build> {
  const file = kustomizationIn(folder);
  return file === undefined
    ? { objects: [], problems: [{ location: startOfFile(folder), message: 'This folder has no kustomization.' }] }
    : buildTree(project, new KustomizeTree(file));
}
