import type { Inputs } from '../../workspace/delivery';
import type { Found, Rendered } from '../../workspace/feature';
import { judgeTogether } from '../../workspace/judging';
import type { Selection } from '../../workspace/select';
import { isComponent } from './references';
import { getEntries } from '../../core/model/access';
import type { SourceObject } from '../../core/model/source';
import { NOTHING, type Analysis } from '../../rules/analysis';
import type { Finding } from '../../rules/finding';
import type { Report } from '../../rules/judge';
import { startOfFile } from '../../core/text/location';
import { locationIn } from '../../core/yaml/place';
import { shortPath } from '../../workspace/path-settings';
import type { JudgeOptions, Project } from '../../workspace/project';
import { OnSave, distinctFindings, distinctObjects, notRendered, shownIn } from '../rendering';
import { Task } from '../../host/task';
import { buildTree, type Build } from './build';
import { isKustomization, kustomizationAt } from './locate';
import { KustomizeTree } from './tree';

const NO_BUILD: Build = { objects: [], problems: [] };

/** kustomize refuses one that is empty, as a scaffold's often is. */
function buildIfWhole(project: Project, tree: KustomizeTree, task: Task): Promise<Build> | Build {
  const value = tree.top?.value;
  const isEmpty =
    value &&
    getEntries(value).every(
      ([key, inner]) =>
        key === 'apiVersion' ||
        key === 'kind' ||
        inner.kind === 'null' ||
        (inner.kind === 'sequence' && inner.values.length === 0),
    );
  return isComponent(value) || (isEmpty && (value.kind === 'mapping' || value.kind === 'null'))
    ? NO_BUILD
    : buildTree(project, tree, task);
}

/** It is the kustomization that gets applied, so its settings count, unless only the source file has a `paths` entry. */
function asApplied(project: Project, object: SourceObject, kustomization: string): SourceObject {
  const { origin } = object;
  const own = project.pathSettingsFor(origin.extent.file);
  const extent =
    own.apply && !project.pathSettingsFor(kustomization).apply ? origin.extent : startOfFile(kustomization);
  return {
    ...object,
    silenced: [...object.silenced, ...own.silence],
    origin: { extent, headline: origin.headline, locate: (path) => origin.locate(path) },
  };
}

export function judgeBuilt(project: Project, object: SourceObject, options: JudgeOptions): Report {
  const kustomization = object.builtFrom ?? object.origin.extent.file;
  const report = project.judge(asApplied(project, object, kustomization), options);
  const asBuilt = (finding: Finding): Finding => ({
    ...finding,
    message: `${finding.message} As built from ${shortPath(project, kustomization)}.`,
  });
  return { ...report, object: { ...report.object, origin: object.origin }, findings: report.findings.map(asBuilt) };
}

/** `users` has the selected patches and data files. Where one's kustomization is not selected, it is built all the same. */
export function findKustomizations(project: Project, { files }: Selection, users: ReadonlyMap<string, string>): Found {
  const chosen = [...new Set([...files.filter(isKustomization), ...users.values()])].filter(
    (file) => !project.configs.ignores(file),
  );
  const inputs = chosen.flatMap((file) => new KustomizeTree(project, file).inputs);
  const claimed = new Set([...chosen, ...users.keys(), ...inputs.map(({ file }) => file)]);
  for (const { role, file } of inputs) if (role === 'resource') claimed.delete(file);
  const built = project.usesSource('kustomize') ? chosen : [];
  return { claimed, deliveries: built.map((path) => ({ inputs: { source: 'kustomize', path }, isDefault: true })) };
}

export async function renderDelivery(project: Project, { path, parameters }: Inputs, task: Task): Promise<Rendered> {
  const tree = new KustomizeTree(project, path, parameters?.kustomize);
  const { objects, problems } = await buildIfWhole(project, tree, task);
  return {
    objects: objects.filter(({ origin }) => !project.configs.ignores(origin.extent.file)),
    findings: problems.map(notRendered),
    parts: [...tree.entries.keys()],
    reads: tree.reads,
  };
}

/** Once for each way in which a deployer edits it; else as it is written. */
async function buildAsDeployed(project: Project, file: string): Promise<Build[]> {
  const declared = (await project.deliveries.inputsAt(file)).map(({ parameters }) => parameters?.kustomize);
  const trees = (declared.length > 0 ? declared : [undefined]).map((each) => new KustomizeTree(project, file, each));
  return Promise.all(trees.map((tree) => buildIfWhole(project, tree, new Task())));
}

const savedBuilds = new OnSave<Build[]>();

/** `file` is the kustomization itself, or one of its patches or data files. The findings are shown in it. */
export async function analyseOpenPart(
  project: Project,
  kustomization: string,
  file: string,
  task: Task,
): Promise<Analysis> {
  if (!kustomizationAt(project, kustomization)) return NOTHING;
  const builds = await savedBuilds.get(project, kustomization, () => buildAsDeployed(project, kustomization));
  const objects = distinctObjects(builds.map((build) => build.objects));
  const failures = builds.flatMap(({ problems }) =>
    problems.map((problem) => shownIn(startOfFile(file), notRendered(problem))),
  );
  await task.pause();
  const shown = file === kustomization ? objects : objects.filter(({ inputs }) => inputs.includes(file));
  const reports = (await judgeTogether(project, shown, task)).map((report, index): Report => {
    const place =
      file === kustomization
        ? locationIn(file, project.files.yaml(file), shown[index]?.entry ?? [])
        : startOfFile(file);
    const findings = report.findings.map((finding) => shownIn(place, finding));
    return { ...report, findings, spans: [{ line: place.range.start.line + 1, endLine: place.range.end.line + 1 }] };
  });
  return { ...NOTHING, reports, findings: distinctFindings(failures) };
}
