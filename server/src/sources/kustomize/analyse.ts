import { isComponent } from './references';
import { getEntries } from '../../core/model/access';
import type { SourceObject } from '../../core/model/source';
import { NOTHING, mergeAnalyses, type Analysis } from '../../rules/analysis';
import type { Finding } from '../../rules/finding';
import type { Report } from '../../rules/judge';
import { startOfFile } from '../../core/text/location';
import { locationIn } from '../../core/yaml/place';
import { judgeTogether } from '../manifests/analyse';
import { pathSettingsFor, shortPath } from '../../workspace/path-settings';
import type { Claim, Selection } from '../../workspace/plugin';
import type { Project } from '../../workspace/project';
import { OnSave, mapWithProgress, notRendered, shownIn } from '../rendering';
import type { Task } from '../../host/task';
import { buildTree, type Build, type BuiltObject } from './build';
import { isKustomization, kustomizations } from './locate';
import { KustomizeTree } from './tree';

const NO_BUILD: Build = { objects: [], problems: [] };

/** kustomize refuses one that is empty, as a scaffold's often is. */
function buildIfWhole(project: Project, tree: KustomizeTree): Promise<Build> | Build {
  const value = tree.kustomizations[0]?.value;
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
    : buildTree(project, tree);
}

/** It is the kustomization that gets applied, so its settings count, unless only the source file has a `paths` entry. */
function asApplied(project: Project, object: BuiltObject, kustomization: string): SourceObject {
  const { origin } = object;
  const own = pathSettingsFor(project, origin.extent.file);
  const extent =
    own.apply && !pathSettingsFor(project, kustomization).apply ? origin.extent : startOfFile(kustomization);
  return {
    ...object,
    silenced: [...object.silenced, ...own.silence],
    origin: { extent, headline: origin.headline, locate: (path) => origin.locate(path) },
  };
}

async function judgeBuilt(
  project: Project,
  kustomization: string,
  objects: readonly BuiltObject[],
  task: Task,
): Promise<Report[]> {
  const reports = await judgeTogether(
    project,
    objects.map((object) => asApplied(project, object, kustomization)),
    task,
  );
  const asBuilt = (finding: Finding): Finding => ({
    ...finding,
    message: `${finding.message} As built from ${shortPath(project, kustomization)}.`,
  });
  return reports.map((report, index) => ({
    ...report,
    object: { ...report.object, origin: objects[index]!.origin },
    findings: report.findings.map(asBuilt),
  }));
}

/** `users` has the selected patches and data files. Where one's kustomization is not selected, it is built all the same. */
export async function analyseKustomizations(
  project: Project,
  { files }: Selection,
  users: ReadonlyMap<string, string>,
  task: Task,
): Promise<Claim> {
  const chosen = [...new Set([...files.filter(isKustomization), ...users.values()])].filter(
    (file) => !project.configs.ignores(file),
  );
  const trees = new Map(chosen.map((file) => [file, new KustomizeTree(file)]));
  const inputs = [...trees.values()].flatMap((tree) => tree.inputs);
  const claimed = new Set([...chosen, ...users.keys(), ...inputs.map(({ file }) => file)]);
  for (const { role, file } of inputs) if (role === 'resource') claimed.delete(file);
  if (!project.usesSource('kustomize')) return { analysis: NOTHING, claimed };

  const builds = await mapWithProgress(chosen, task, async (file) => buildIfWhole(project, trees.get(file)!));
  // A base may need what its overlay gives it, and is then measured as a part of that.
  const covered = new Set(
    chosen.flatMap((file, index) => (builds[index]!.objects.length > 0 ? [...trees.get(file)!.entries.keys()] : [])),
  );
  const analyses: Analysis[] = [];
  for (const [index, file] of chosen.entries()) {
    const { objects, problems } = builds[index]!;
    const findings = covered.has(file) && objects.length === 0 ? [] : problems.map(notRendered);
    const wanted = objects.filter(({ origin }) => !project.configs.ignores(origin.extent.file));
    analyses.push({ ...NOTHING, reports: await judgeBuilt(project, file, wanted, task), findings });
  }
  const { reports, findings } = mergeAnalyses(analyses);
  // A remote base is refused in one place for all of its overlays.
  return {
    analysis: {
      ...NOTHING,
      reports,
      findings: [...new Map(findings.map((finding) => [JSON.stringify(finding), finding])).values()],
    },
    claimed,
  };
}

const savedBuilds = new OnSave<Build>();

/** `file` is the kustomization itself, or one of its patches or data files. The findings are shown in it. */
export async function analyseOpenPart(
  project: Project,
  kustomization: string,
  file: string,
  task: Task,
): Promise<Analysis> {
  if (!kustomizations.get(kustomization)) return NOTHING;
  const { objects, problems } = await savedBuilds.get(project, kustomization, async () =>
    buildIfWhole(project, new KustomizeTree(kustomization)),
  );
  await task.pause();
  const shown = file === kustomization ? objects : objects.filter(({ inputs }) => inputs.includes(file));
  const reports = (await judgeBuilt(project, kustomization, shown, task)).map((report, index): Report => {
    const place =
      file === kustomization
        ? locationIn(file, project.files.yaml(file), shown[index]!.entry ?? [])
        : startOfFile(file);
    const findings = report.findings.map((finding) => shownIn(place, finding));
    return { ...report, findings, spans: [{ line: place.range.start.line + 1, endLine: place.range.end.line + 1 }] };
  });
  return { ...NOTHING, reports, findings: problems.map((problem) => shownIn(startOfFile(file), notRendered(problem))) };
}
