import { counted, findingsOf } from '../../deployers/argocd/forecast/outlook';
import { isArgocdConfig, isClusterSecret, isConfigMapNamed } from '../../deployers/argocd/kinds';
import { ALGORITHMS, type Algorithm } from '../../deployers/argocd/shards/algorithms';
import { compareShards, type Comparison, type Distribution, type Patch } from '../../deployers/argocd/shards/compare';
import { fleetOf, type Fleet, type Tenant } from '../../deployers/argocd/shards/fleet';
import { getString } from '../../core/model/access';
import type { SourceObject } from '../../core/model/source';
import type { Value } from '../../core/model/value';
import { escapeTerminal } from '../../core/text/escape';
import { formatCount, formatSize } from '../../core/text/format';
import { forecastAll, survey } from '../../deployers/argocd/survey';
import { InputError } from '../../host/errors';
import { Task } from '../../host/task';
import { EXIT, type Command } from '../command';
import { findingJson, findingText } from '../findings';
import { COMMON_FLAGS, inputsOf } from '../inputs';
import { paint, paragraph, print, printJson, table } from '../terminal';
import { VERSION_FLAG, installationsOf, isChosen } from './settings';

const MAX_REPLICAS = 1000;
const NAMED_CLUSTERS = 3;
const ALSO_READ = /argocd\.argoproj\.io\/secret-type|argocd-cm/;

function settingIn(
  objects: readonly SourceObject[],
  isHolder: (object: Value) => boolean,
  key: string,
): string | undefined {
  return objects.flatMap(({ value }) => (isHolder(value) ? (getString(value, 'data', key) ?? []) : [])).at(-1);
}

function patchBody({ to }: Patch): object {
  return { stringData: { shard: String(to) } };
}

function commandFor(patch: Patch, fallbackNamespace: string): string {
  const quoted = (word: string): string =>
    /^[a-z0-9][a-z0-9.-]*$/.test(word) ? word : `'${escapeTerminal(word).replaceAll("'", "'\\''")}'`;
  const { name, namespace = fallbackNamespace } = patch.secret;
  return `kubectl -n ${quoted(namespace)} patch secret ${quoted(name)} --type merge -p '${JSON.stringify(patchBody(patch))}'`;
}

function notesFor({ clusters, assumed }: Fleet, present: Algorithm, { patches }: Comparison): string[] {
  const withoutUid = clusters.filter(({ id }) => id === undefined).length;
  return [
    withoutUid > 0 &&
      `Argo CD places a cluster by its Secret's UID, which is missing from ${counted(withoutUid, 'Secret')} here, so only the balanced plan is given. For all four, pipe in an export: kubectl -n argocd get secrets,applications -o yaml | kubefit argocd shards - --replicas N`,
    assumed.applications > 0 &&
      `The loads are estimates: ${counted(assumed.applications, 'Application')} could not be forecast, and each counts as ${counted(assumed.resources, 'resource')}. "kubefit argocd forecast" says why.`,
    withoutUid === 0 &&
      clusters.some(({ secret, applications }) => !secret && applications === 0) &&
      'The local cluster has no Application and is not listed, but it takes the first turn in round-robin, as it does in Argo CD.',
    withoutUid === 0 &&
      patches.length > 0 &&
      present !== 'legacy' &&
      `Under ${present}, clusters without a pin can move when others are added.`,
  ].filter((note) => note !== false);
}

function distributionText(
  name: string,
  { imbalance, shards }: Distribution,
  nameOf: ReadonlyMap<string, string>,
): string {
  const rows = shards.map(({ shard, clusters, applications, resources, bytes }) => {
    const names =
      clusters
        .slice(0, NAMED_CLUSTERS)
        .map((server) => nameOf.get(server) || server)
        .join(', ') + (clusters.length > NAMED_CLUSTERS ? ', …' : '');
    return [
      ...[shard, clusters.length, applications, resources].map(formatCount),
      formatSize(bytes),
      escapeTerminal(names),
    ];
  });
  const headings = ['SHARD', 'CLUSTERS', 'APPLICATIONS', 'RESOURCES', 'BYTES', ''].map((heading) =>
    paint('dim', heading),
  );
  return [
    `${paint('bold', name)}: imbalance ${imbalance.toFixed(2)}`,
    ...table([headings, ...rows], [0, 1, 2, 3, 4]).map((line) => `  ${line}`),
  ].join('\n');
}

function comparisonText(
  { algorithms, patches }: Comparison,
  { clusters }: Fleet,
  present: Algorithm,
  namespace: string,
): string[] {
  const nameOf = new Map(clusters.map(({ server, name }) => [server, name]));
  const tables = Object.entries(algorithms).map(([name, distribution]) =>
    distributionText(name === present ? `${name} (taken to be in use)` : name, distribution, nameOf),
  );
  const legend = paint(
    'dim',
    "Imbalance is the heaviest shard's resources over the mean. BYTES is what its Applications take in etcd.",
  );
  const plan =
    patches.length === 0
      ? 'The balanced plan moves no cluster.'
      : `The balanced plan pins ${counted(patches.length, 'cluster')}:`;
  return [...tables, legend, [plan, ...patches.map((patch) => `  ${commandFor(patch, namespace)}`)].join('\n')];
}

export const command: Command = {
  usage: 'argocd shards PATH… --replicas N [flags]',
  description:
    "Shows how Argo CD's algorithms spread clusters over controller shards, from cluster Secrets and Applications, and plans an even spread.",
  flags: {
    replicas: { value: 'N', help: 'the number of application controllers' },
    algorithm: { value: 'NAME', help: `the one in use, from which moves are counted: ${ALGORITHMS.join(', ')}` },
    'no-in-cluster': { help: 'argocd-cm has cluster.inClusterEnabled: "false"' },
    ...VERSION_FLAG,
    ...COMMON_FLAGS,
  },
  async run(call) {
    const [format, replicas, algorithm, installationFor] = [
      call.choice('format', ['text', 'json']),
      call.count('replicas'),
      call.choice('algorithm', ALGORITHMS),
      installationsOf(call),
    ];
    if (replicas === undefined || replicas > MAX_REPLICAS)
      throw new InputError(`Give --replicas N, the number of application controllers, from 1 to ${MAX_REPLICAS}.`);
    const { project, roots } = await inputsOf(call);
    const task = new Task();
    const { objects, findings: problems } = await survey(project, roots, task, ALSO_READ);
    const secrets = objects.filter(({ value }) => isClusterSecret(value));
    const owners = await forecastAll(project, objects, task, { installationFor });
    if (secrets.length + owners.length + problems.length === 0)
      throw new InputError(
        'No cluster Secret (one labelled argocd.argoproj.io/secret-type: cluster) and no Application was found.',
      );

    const tenants = owners.flatMap(({ owner, outlooks }) =>
      outlooks
        .filter(({ application }) => isChosen(call, application))
        .map(
          ({ application, reason, grown, figures }): Tenant => ({
            application,
            location: owner.origin.headline,
            resources: reason === undefined ? grown.lists.count : undefined,
            bytes: figures.storedBytes,
          }),
        ),
    );
    const configured = settingIn(
      objects,
      (object) => isConfigMapNamed('argocd-cmd-params-cm', object),
      'controller.sharding.algorithm',
    );
    const present = algorithm ?? ALGORITHMS.find((name) => name === configured) ?? 'legacy';
    const hasLocalCluster =
      !call.has('no-in-cluster') && settingIn(objects, isArgocdConfig, 'cluster.inClusterEnabled') !== 'false';
    const { version } = installationFor(
      project.configs.configFor((secrets[0] ?? owners[0]?.owner)?.origin.extent.file ?? roots[0]!).settings,
    );
    const fleet = fleetOf(secrets, tenants, version, hasLocalCluster);
    const comparison = compareShards(fleet.clusters, replicas, present);
    // An export has the Applications that an ApplicationSet made, and only generators that were not run leave some out.
    const ungenerated = owners.flatMap((all) => findingsOf({ ...all, outlooks: [] }));
    const findings = [...problems, ...ungenerated, ...fleet.findings, ...comparison.findings];
    const [notes, namespace] = [notesFor(fleet, present, comparison), call.text('namespace') ?? 'argocd'];

    const patches = comparison.patches.map((patch) => ({
      ...patch,
      secret: patch.secret.name,
      namespace: patch.secret.namespace,
      patch: patchBody(patch),
      command: commandFor(patch, namespace),
    }));
    if (format === 'json')
      printJson({
        replicas,
        present,
        algorithms: comparison.algorithms,
        patches,
        notes,
        diagnostics: findings.map(findingJson),
      });
    else
      print(
        [
          ...findings.map(findingText),
          ...comparisonText(comparison, fleet, present, namespace),
          ...notes.map((note) => paragraph(note, '')),
        ].join('\n\n'),
      );
    return problems.length > 0 ? EXIT.unmeasured : EXIT.fits;
  },
};
