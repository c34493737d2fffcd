/** Plain YAML and JSON files. */
import { getString } from '../../core/model/access';
import { identityOf, isCrd } from '../../core/model/identity';
import type { SourceObject } from '../../core/model/source';
import { NOTHING, type Analysis } from '../../rules/analysis';
import { unreadable } from '../../rules/finding';
import { ignoredText } from '../../rules/ignored-text';
import type { Report } from '../../rules/judge';
import { startOfFile } from '../../core/text/location';
import { YamlFile } from '../../core/yaml/file';
import { manifestOf, type ManifestObject } from '../../core/yaml/objects';
import { reasonOf } from '../../host/errors';
import { refuseOversize } from '../../host/files';
import type { Project } from '../../workspace/project';
import { Cancelled, type Task } from '../../host/task';

export function isManifestObject(object: SourceObject): object is ManifestObject {
  return 'document' in object;
}

/** Objects that are applied together, so that custom resources find their CRDs among them. */
export async function judgeTogether(project: Project, objects: readonly SourceObject[], task: Task): Promise<Report[]> {
  const crds = objects.map(({ value }) => value).filter(isCrd);
  const definitions = new Map(
    crds.map((crd) => [`${getString(crd, 'spec', 'group')}/${getString(crd, 'spec', 'names', 'kind')}`, crd]),
  );
  const reports: Report[] = [];
  for (const object of objects) {
    const { group, kind } = identityOf(object.value);
    reports.push(project.judge(object, { definition: definitions.get(`${group}/${kind}`) }));
    await task.pause();
  }
  return reports;
}

async function readYaml(project: Project, file: string, isNamed: boolean, task: Task): Promise<YamlFile | undefined> {
  const open = project.files.open.get(file);
  if (open) {
    refuseOversize(open.text.length);
    return open.yamlWhenRead();
  }
  const text = project.files.read(file);
  return isNamed || text.includes('apiVersion') ? task.run(YamlFile.readInSteps(text)) : undefined;
}

/** Other YAML gives nothing, unless it was named outright and does not parse. */
export async function analyseManifest(project: Project, file: string, isNamed: boolean, task: Task): Promise<Analysis> {
  let yaml: YamlFile | undefined;
  try {
    yaml = await readYaml(project, file, isNamed, task);
  } catch (error) {
    if (error instanceof Cancelled) throw error;
    return {
      ...NOTHING,
      findings: [unreadable({ location: startOfFile(file), message: `This file cannot be read: ${reasonOf(error)}.` })],
    };
  }
  if (!yaml) return NOTHING;
  const { objects, problems, ignored, isKubernetes } = manifestOf(file, yaml);
  if (!isKubernetes && !(isNamed && yaml.documents.some(({ refusal }) => refusal))) return NOTHING;
  const warnings = ignored.map(ignoredText).filter(({ code }) => !project.silences(file, code));
  return {
    reports: await judgeTogether(project, objects, task),
    findings: [...problems.map(unreadable), ...warnings],
    releases: [],
  };
}
