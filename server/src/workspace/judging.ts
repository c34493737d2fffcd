import { groupBy } from '../core/model/group-by';
import { identityOf } from '../core/model/identity';
import type { SourceObject } from '../core/model/source';
import type { Mapping } from '../core/model/value';
import type { Task } from '../host/task';
import type { Analysis } from '../rules/analysis';
import type { Finding } from '../rules/finding';
import type { Report } from '../rules/judge';
import { silencedFor, unsilenced } from '../rules/silence';
import { deploymentBy } from './deliveries/coverage';
import {
  DEFINITIONS,
  definitionKeyOf,
  definitionsAmong,
  isCustomResource,
  type Definitions,
} from './deliveries/definitions';
import type { Applier } from './delivery';
import { guarded } from './failures';
import type { JudgeOptions, Project } from './project';
import type { Delivered } from './render';
import type { Selection } from './select';

async function judgeOne(project: Project, object: SourceObject, options: JudgeOptions, task: Task): Promise<Report> {
  await task.pause();
  return (await project.sourceOf(object.source).judge?.(project, object, options)) ?? project.judge(object, options);
}

/** For an editor: objects of one document. */
export async function judgeTogether(project: Project, objects: readonly SourceObject[], task: Task): Promise<Report[]> {
  const definitions = definitionsAmong(objects);
  const reports: Report[] = [];
  for (const object of objects) {
    const { value } = object;
    const definition = isCustomResource(value)
      ? (definitions.get(definitionKeyOf(value)) ?? project.cached(DEFINITIONS).peek(value))
      : undefined;
    reports.push(await judgeOne(project, object, { definition }, task));
  }
  return reports;
}

async function definitionsFor(
  project: Project,
  all: readonly Delivered[],
  { files }: Selection,
  task: Task,
): Promise<Definitions> {
  const objects = all.flatMap(({ objects }) => objects);
  const known = definitionsAmong(objects);
  const undefinedOnes = objects.filter(({ value }) => isCustomResource(value) && !known.has(definitionKeyOf(value)));
  const groups = new Set(undefinedOnes.map(({ value }) => identityOf(value).group));
  return new Map([...(await project.cached(DEFINITIONS).search([...groups], task, new Set(files))), ...known]);
}

/** What several renderings of one path give alike is one object, which must fit under all of their appliers. */
function distinctObjects(all: readonly Delivered[]): Map<SourceObject, Applier[]> {
  const appliers = new Map<SourceObject, Applier[]>();
  for (const renderings of groupBy(all, ({ inputs, declared }) => `${declared.length > 0} ${inputs.path}`).values()) {
    const earlier = new Map<Mapping, SourceObject>();
    for (const { objects, declared } of renderings) {
      for (const object of objects) {
        const twin = earlier.get(object.value);
        const first = twin?.origin.extent.file === object.origin.extent.file ? twin : object;
        const own = appliers.get(first) ?? [];
        for (const { applier } of declared) own.push(applier);
        appliers.set(first, own);
      }
      if (renderings.length > 1)
        for (const object of objects) if (appliers.has(object)) earlier.set(object.value, object);
    }
  }
  return appliers;
}

export async function judgeAll(
  project: Project,
  selection: Selection,
  all: readonly Delivered[],
  task: Task,
  failures: Finding[],
): Promise<Analysis> {
  const definitions = await definitionsFor(project, all, selection, task);
  const distinct = distinctObjects(all);
  const deployBy = (appliers: readonly Applier[]): JudgeOptions['deploy'] =>
    appliers.length > 0 ? deploymentBy(appliers) : undefined;
  const reports: Report[] = [];
  for (const { objects, inputs } of all) {
    const own = definitionsAmong(objects);
    const judge = async (): Promise<void> => {
      for (const object of objects) {
        const appliers = distinct.get(object);
        if (!appliers) continue;
        distinct.delete(object);
        const key = definitionKeyOf(object.value);
        reports.push(
          await judgeOne(
            project,
            object,
            { definition: own.get(key) ?? definitions.get(key), deploy: deployBy(appliers) },
            task,
          ),
        );
      }
    };
    await guarded(inputs.path, judge, failures);
  }
  return {
    reports,
    findings: all.flatMap(({ findings }) => findings),
    releases: all.flatMap(({ releases = [] }) => releases),
  };
}

/** Sources and reviews raise their findings without regard to silencing, which is applied here. */
export function withoutSilenced(project: Project, analysis: Analysis): Analysis {
  const silencedAt = ({ code, location, silenced }: Finding): readonly string[] =>
    silenced ?? (code.canBeSilenced ? project.pathSettingsFor(location.file).silence : []);
  const reports = analysis.reports.map((report) => {
    const findings = report.findings.length > 0 ? unsilenced(report.findings, silencedFor(report)) : report.findings;
    return findings.length === report.findings.length ? report : { ...report, findings };
  });
  return { ...analysis, reports, findings: analysis.findings.flatMap((each) => unsilenced([each], silencedAt(each))) };
}
