/** A HelmRelease as a delivery: a real Helm release, with what Flux adds to its objects. */
import { createHash } from 'node:crypto';
import { join } from 'node:path';
import { get, getItems, getString, getTexts } from '../../core/model/access';
import { FALSE, TRUE } from '../../core/model/build';
import { identityOf } from '../../core/model/identity';
import type { Mapping, Value } from '../../core/model/value';
import { isInside, statOf } from '../../host/files';
import { isFromTemplate } from '../../sources/helm/deployment';
import { isHook, ownedByRelease } from '../../sources/helm/model/ownership';
import type { ChartParameters } from '../../sources/parameters';
import type { Applier, Context, Inputs, Ordered } from '../../workspace/delivery';
import type { Project } from '../../workspace/project';
import { Gap } from '../gap';
import { givenEdits } from '../kustomize-edits';
import { patchesAndImagesOf } from './edits';
import { namespaceOf, withCommonMetadata, withOwnerLabels } from './metadata';
import { placeIn } from './source';
import { valuesOf } from './values';

const LONGEST_RELEASE_NAME = 53;
const HASH_DIGITS = 12;

export function releaseNameOf(release: Mapping): string {
  const name =
    getString(release, 'spec', 'releaseName') ||
    [getString(release, 'spec', 'targetNamespace'), identityOf(release).name].filter(Boolean).join('-');
  if (name.length <= LONGEST_RELEASE_NAME) return name;
  return `${name.slice(0, LONGEST_RELEASE_NAME - HASH_DIGITS - 1)}-${createHash('sha256').update(name).digest('hex').slice(0, HASH_DIGITS)}`;
}

/** The spec that names the chart, and the object that holds it. Throws a `Gap`. */
async function chartSpecOf(release: Mapping, context: Context): Promise<{ spec: Value | undefined; owner: Mapping }> {
  const reference = get(release, 'spec', 'chartRef');
  if (!reference) return { spec: get(release, 'spec', 'chart', 'spec'), owner: release };
  const [kind = '', name = '', namespace = namespaceOf(release)] = ['kind', 'name', 'namespace'].map(
    (key) => getString(reference, key) || undefined,
  );
  const owner = kind === 'HelmChart' ? await context.named(kind, name, namespace) : undefined;
  if (!owner) throw new Gap(`its chart must be downloaded from the ${kind} ${name}`, 'needs-fetch');
  return { spec: get(owner, 'spec'), owner };
}

/** `valuesFiles` replace the chart's own defaults. Throws a `Gap`. */
function defaultsOf(spec: Value | undefined, root: string): string[] | undefined {
  const names = [...getTexts(spec, 'valuesFiles'), getString(spec, 'valuesFile') ?? []].flat();
  const isThere = (name: string): boolean =>
    isInside(root, join(root, name)) && Boolean(statOf(join(root, name))?.isFile());
  const absent = get(spec, 'ignoreMissingValuesFiles') === TRUE ? undefined : names.find((name) => !isThere(name));
  if (absent !== undefined) throw new Gap(`its values file "${absent}" is not in the workspace`);
  return names.some(isThere) ? names.filter(isThere).map((name) => join(root, name)) : undefined;
}

function applierOf(release: Mapping, releaseName: string, namespace: string): Applier {
  const name = `Flux HelmRelease ${identityOf(release).name}`;
  const mode = get(release, 'spec', 'install', 'serverSideApply') === FALSE ? 'create' : 'server-side';
  return {
    name,
    variant: `flux-helm ${mode}`,
    deploy(object) {
      const isTemplated = isFromTemplate(object);
      const labelled = withOwnerLabels(isTemplated ? withCommonMetadata(object.value, release) : object.value, release);
      const value = isTemplated && !isHook(labelled) ? ownedByRelease(labelled, releaseName, namespace) : labelled;
      return { apply: [mode], source: `the ${name}`, namespace, value };
    },
  };
}

/** Throws a `Gap`. */
export async function orderOfRelease(project: Project, release: Mapping, context: Context): Promise<Ordered> {
  const { spec, owner } = await chartSpecOf(release, context);
  const [reference, chartName = ''] = [get(spec, 'sourceRef'), getString(spec, 'chart')];
  if (getString(reference, 'kind') === 'HelmRepository')
    throw new Gap(
      `its chart ${chartName} must be downloaded from the HelmRepository ${getString(reference, 'name')}`,
      'needs-fetch',
    );
  const { root, path } = await placeIn(project, owner, reference, chartName, context);
  const { values, doubt } = await valuesOf(release, context);
  const [releaseName, namespace] = [
    releaseNameOf(release),
    getString(release, 'spec', 'targetNamespace') || namespaceOf(release),
  ];
  const applier = applierOf(release, releaseName, namespace);
  const chart: ChartParameters = {
    label: `the values of the ${applier.name}`,
    releaseName,
    namespace,
    defaults: defaultsOf(spec, root),
    values,
    skipCrds: ['install', 'upgrade'].every((step) => getString(release, 'spec', step, 'crds') === 'Skip'),
    postRenderers: getItems(release, 'spec', 'postRenderers').flatMap(
      (each) => givenEdits(patchesAndImagesOf(get(each, 'kustomize'))) ?? [],
    ),
  };
  const inputs: Inputs = { source: 'helm', path, parameters: { chart } };
  return { inputs, applier, doubt, reach: await project.reachOf(inputs) };
}
