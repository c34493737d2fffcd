/** Fixes in argocd-cm, and the rule for a CRD's timestamps. */
import { basename, dirname, join } from 'node:path';
import { counted } from '../../../core/text/format';
import { mistakesIn } from '../churn/lint';
import { ENABLED_KEY, printConfig, withRule, type IgnoreRule } from '../churn/rules';
import { timestampRule } from '../churn/timestamps';
import { isIgnoringEnabled } from '../churn/coverage';
import { isArgocdConfig } from '../kinds';
import { get, setIn } from '../../../core/model/access';
import { EMPTY_MAPPING, stringValue } from '../../../core/model/build';
import type { Report } from '../../../rules/judge';
import { manifestOf, type ManifestObject } from '../../../core/yaml/objects';
import { surroundingsOf } from '../../../host/scope';
import { viewFrom } from '../view';
import { isManifestPath, statOf } from '../../../host/files';
import { isManifestObject } from '../../../sources/manifests/read';
import type { Project } from '../../../workspace/project';
import { Task } from '../../../host/task';
import { walkFolder } from '../../../host/walk';
import type { Action, Resolution, Snapshot } from '../../../workspace/editor/hooks';
import { changeTo, writtenValue } from './change';

/** A larger file is Argo CD's own install bundle, which users patch and do not edit. */
const MAX_CONFIG_FILE_BYTES = 500_000;

async function findConfig(project: Project, folder: string): Promise<ManifestObject | undefined> {
  const task = new Task();
  for (const file of (await walkFolder(folder, task)).files.filter(isManifestPath)) {
    await task.pause();
    if ((statOf(file)?.size ?? Infinity) > MAX_CONFIG_FILE_BYTES || !project.files.read(file).includes('argocd-cm'))
      continue;
    const found = manifestOf(file, project.files.yaml(file)).objects.find(({ value }) => isArgocdConfig(value));
    if (found) return found;
  }
  return undefined;
}

async function addRule({ project, file }: Snapshot, rule: IgnoreRule): Promise<Resolution> {
  const folder = surroundingsOf(project.options.folders, file);
  const config = folder === undefined ? undefined : await findConfig(project, folder);
  if (config) {
    const changed = withRule(config.value, rule);
    if (changed === config.value) throw new Error(`${basename(config.origin.extent.file)} has this rule already.`);
    return {
      changes: [changeTo(project, config, changed)],
      confirm: 'Argo CD will no longer refresh when only these fields change.',
    };
  }
  let path = join(folder ?? dirname(file), 'argocd-cm-patch.yaml');
  for (let count = 2; project.files.stamp(path) !== undefined; count++)
    path = join(dirname(path), `argocd-cm-patch-${count}.yaml`);
  const text = `# Merge into argocd-cm: kubectl -n argocd patch configmap argocd-cm --patch-file ${basename(path)}\n${printConfig(get(withRule(EMPTY_MAPPING, rule), 'data'))}`;
  return {
    changes: [{ file: path, edits: [{ start: 0, end: 0, text }] }],
    confirm: 'The workspace has no argocd-cm, so the rule goes into a patch for it.',
  };
}

export function timestampActions(snapshot: Snapshot, { object }: Report): Action[] {
  const rule = object.source === 'go' ? undefined : timestampRule(object.value);
  if (!rule) return [];
  const title = `Argo CD: add an ignoreResourceUpdates rule for the ${counted(rule.jsonPointers.length + rule.jqPathExpressions.length, 'timestamp')} in status`;
  return [{ title, kind: 'refactor.rewrite', resolve: () => addRule(snapshot, rule) }];
}

export function configActions({ project, file }: Snapshot, { object }: Report): Action[] {
  const { version } = viewFrom(project, file).installation;
  if (
    !isManifestObject(object) ||
    isIgnoringEnabled(object.value, version) ||
    mistakesIn(object.value, version).length === 0
  )
    return [];
  const resolve = (): Resolution => ({
    changes: [changeTo(project, object, setIn(writtenValue(object), ['data', ENABLED_KEY], stringValue('true')))],
  });
  return [{ title: `Set ${ENABLED_KEY} to "true"`, kind: 'quickfix', codes: ['ineffective-ignore-rule'], resolve }];
}
