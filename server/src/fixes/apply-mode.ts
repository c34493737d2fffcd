/** Fixes that change how an object is applied, and nothing in what it says. */
import { dirname } from 'node:path';
import { APPLY_MODES, shareOf, type ApplyMode } from '../core/measure/limits';
import { getItems, getString, setIn, withFields } from '../core/model/access';
import { record, sequence, stringValue } from '../core/model/build';
import type { Mapping } from '../core/model/value';
import type { Report } from '../rules/judge';
import type { ManifestObject } from '../core/yaml/objects';
import { relativePosix } from '../host/files';
import { isManifestObject } from '../sources/manifests/read';
import { reportsIn, type Action, type EditorHooks, type Resolution, type Snapshot } from '../workspace/editor/hooks';
import type { Feature } from '../workspace/feature';

const CODES = ['annotation-too-long', 'request-too-large', 'storage-too-large', 'near-limit', 'annotation-doubling'];
const SYNC_OPTIONS = ['metadata', 'annotations', 'argocd.argoproj.io/sync-options'];

function helps({ sizes, meter, policy }: Report, mode: ApplyMode): boolean {
  const { outcome, limit } = sizes.modes[mode];
  const isOnlyMode = policy.apply.length === 1 && policy.apply[0] === mode;
  return (
    outcome === 'ok' &&
    !isOnlyMode &&
    (policy.apply.includes('client-side') || meter.level === 'error') &&
    shareOf(limit) < shareOf(meter.limit)
  );
}

/** The top-level setting would be outranked by a `paths` entry, a chart or an Application: then it takes an entry of its own. */
async function setApplyMode({ project, file }: Snapshot, report: Report, mode: ApplyMode): Promise<Resolution> {
  const { configPathFor, editConfig } = await import('../settings/edit');
  const path = relativePosix(dirname(configPathFor(project, file)), file);
  const entry = project.configs.configFor(file).settings.forPath(path).apply;
  const apply = stringValue(mode);
  const change = (settings: Mapping): Mapping => {
    const paths = getItems(settings, 'paths');
    if (entry)
      return setIn(
        settings,
        ['paths', paths.findLastIndex((item) => getString(item, 'match') === entry.match), 'apply'],
        apply,
      );
    if (!project.deploymentOf(report.object)) return withFields(settings, { apply });
    return withFields(settings, {
      paths: sequence([...paths, record({ match: stringValue(path.replace(/[*?[\]{}()!+@]/g, '\\$&')), apply })]),
    });
  };
  return { changes: [editConfig(project, file, change)] };
}

function syncOptionsOf(object: Mapping): string[] {
  return (getString(object, ...SYNC_OPTIONS) ?? '')
    .split(',')
    .map((option) => option.trim())
    .filter(Boolean);
}

async function addSyncOption(
  { project, file }: Snapshot,
  { document, pathInDocument, placed }: ManifestObject,
): Promise<Resolution> {
  const { rewrite } = await import('../core/yaml/write/rewrite');
  const others = syncOptionsOf(placed.node.value as Mapping).filter((option) => !option.startsWith('ServerSideApply='));
  const root = setIn(
    document.tree!.root.value as Mapping,
    [...pathInDocument, ...SYNC_OPTIONS],
    stringValue([...others, 'ServerSideApply=true'].join(',')),
  );
  return { changes: [{ file, edits: rewrite(project.files.yaml(file), document, root) }] };
}

function actionsFor(snapshot: Snapshot, report: Report): Action[] {
  const { object, findings } = report;
  if (!findings.some(({ code }) => CODES.includes(code.name))) return [];
  const actions = APPLY_MODES.filter((mode) => helps(report, mode)).map(
    (mode): Action => ({
      title: `Set the apply mode to ${mode} in .kubefit.yaml (install with "kubectl ${mode === 'create' ? 'create' : 'apply --server-side'}")`,
      kind: 'quickfix',
      codes: CODES,
      resolve: () => setApplyMode(snapshot, report, mode),
    }),
  );
  if (
    helps(report, 'server-side') &&
    isManifestObject(object) &&
    !object.stale &&
    !syncOptionsOf(object.value).includes('ServerSideApply=true')
  ) {
    const title = "Add Argo CD's ServerSideApply=true sync option (helps only where Argo CD does the applying)";
    actions.push({ title, kind: 'quickfix', codes: CODES, resolve: () => addSyncOption(snapshot, object) });
  }
  return actions;
}

const MOST_OBJECTS = 1;

const hooks: EditorHooks = {
  actions: (snapshot, range) =>
    reportsIn(snapshot, range)
      .filter(({ findings }) => findings.length > 0)
      .slice(0, MOST_OBJECTS)
      .flatMap((report) => actionsFor(snapshot, report)),
};

export const applyMode: Feature = { title: 'Apply modes', editor: [hooks] };
