/** Fixes in argocd-cm, and the rule for a CRD's timestamps. */
import { basename, dirname, join } from 'node:path';
import { counted } from '../../../core/text/format';
import { mistakesIn } from '../churn/lint';
import { ENABLED_KEY, printConfig, withRule, type IgnoreRule } from '../churn/rules';
import { timestampRule } from '../churn/timestamps';
import { isIgnoringEnabled } from '../churn/coverage';
import { isArgocdConfig, mayDefineApplications } from '../kinds';
import { ARGOCD_SETTING } from '../settings';
import { get, setIn } from '../../../core/model/access';
import { EMPTY_MAPPING, stringValue } from '../../../core/model/build';
import type { SourceObject } from '../../../core/model/source';
import { Declined } from '../../../fixes/outcome';
import { manifestOf, type ManifestObject } from '../../../core/yaml/objects';
import { surroundingsOf } from '../../../workspace/surroundings';
import { viewFrom } from '../view';
import { isManifestPath, statOf } from '../../../host/files';
import type { Project, ProjectCache } from '../../../workspace/project';
import { Task } from '../../../host/task';
import { walkFolder } from '../../../host/walk';
import { changeTo, writtenValue } from '../../../workspace/fix/change';
import type { Planned, Proposal, Site } from '../../../workspace/fix/project-fix';
import { isOnDisk } from '../../../workspace/fix/sites';

/** A larger file is Argo CD's own install bundle, which users patch and do not edit. */
const MAX_CONFIG_FILE_BYTES = 500_000;

/** The files of a folder that name argocd-cm or define Applications. */
const ARGOCD_FILES: ProjectCache<Map<string, Promise<string[]>>> = { lifetime: 'disk', create: () => new Map() };

async function findArgocdFiles(project: Project, folder: string): Promise<string[]> {
  const task = new Task();
  const found: string[] = [];
  for (const file of (await walkFolder(folder, task)).files.filter(isManifestPath)) {
    await task.pause();
    const text = (statOf(file)?.size ?? Infinity) > MAX_CONFIG_FILE_BYTES ? '' : project.files.read(file);
    if (text.includes('argocd-cm') || mayDefineApplications(text)) found.push(file);
  }
  return found;
}

function argocdFilesIn(project: Project, folder: string): Promise<string[]> {
  const found = project.cached(ARGOCD_FILES).get(folder) ?? findArgocdFiles(project, folder);
  project.cached(ARGOCD_FILES).set(folder, found);
  return found;
}

function asPatch(project: Project, folder: string, rule: IgnoreRule): Planned {
  let path = join(folder, 'argocd-cm-patch.yaml');
  for (let count = 2; project.files.stamp(path) !== undefined; count++)
    path = join(folder, `argocd-cm-patch-${count}.yaml`);
  const command = `kubectl -n argocd patch configmap argocd-cm --patch-file ${basename(path)}`;
  const text = `# Merge into argocd-cm: ${command}\n${printConfig(get(withRule(EMPTY_MAPPING, rule), 'data'))}`;
  return {
    changes: [{ file: path, edits: [{ start: 0, end: 0, text }] }],
    summary: [`Wrote the rule to ${basename(path)}. Merge it with: ${command}`],
    consequence: 'The workspace has no argocd-cm, so the rule goes into a patch for it.',
  };
}

function addRule({ project, range }: Site, folder: string, files: readonly string[], rule: IgnoreRule): Planned {
  const config = files
    .flatMap((file) => manifestOf(file, project.files.yaml(file)).objects)
    .find(({ value }) => isArgocdConfig(value));
  if (!config) return asPatch(project, folder, rule);
  const changed = withRule(config.value, rule);
  if (changed === config.value && range)
    throw new Declined(`${basename(config.origin.extent.file)} has this rule already.`);
  return {
    changes: changed === config.value ? [] : [changeTo(project, config, changed)],
    summary: ['Added an ignoreResourceUpdates rule to argocd-cm.'],
    consequence: 'Argo CD will no longer refresh when only these fields change.',
  };
}

/** Unasked, only where the workspace is seen to use Argo CD. */
export async function timestampProposals(site: Site, { value }: SourceObject): Promise<Proposal[]> {
  const { project, file } = site;
  const rule = isOnDisk(project, file) ? timestampRule(value) : undefined;
  if (!rule) return [];
  const folder = surroundingsOf(project, file);
  const files = folder === undefined ? [] : await argocdFilesIn(project, folder);
  if (!site.asked && files.length === 0 && !project.setting(ARGOCD_SETTING, file)) return [];
  const timestamps = counted(rule.jsonPointers.length + rule.jqPathExpressions.length, 'timestamp');
  const title = `Argo CD: add an ignoreResourceUpdates rule for the ${timestamps} in status`;
  return [{ title, cost: '', plan: () => addRule(site, folder ?? dirname(file), files, rule) }];
}

export function enablingProposals({ project, file }: Site, object: ManifestObject): Proposal[] {
  const { version } = viewFrom(project, file).installation;
  if (isIgnoringEnabled(object.value, version) || mistakesIn(object.value, version).length === 0) return [];
  const plan = (): Planned => ({
    changes: [changeTo(project, object, setIn(writtenValue(object), ['data', ENABLED_KEY], stringValue('true')))],
    summary: ['Argo CD now follows the ignoreResourceUpdates rules.'],
  });
  return [{ title: `Set ${ENABLED_KEY} to "true"`, cost: '', fits: true, plan }];
}
