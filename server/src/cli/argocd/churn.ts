import { createReadStream } from 'node:fs';
import { resolve } from 'node:path';
import { Coverage } from '../../deployers/argocd/churn/coverage';
import { mistakesIn } from '../../deployers/argocd/churn/lint';
import { ENABLED_KEY, keyOf, printConfig, withRule } from '../../deployers/argocd/churn/rules';
import { ChurnTally, type Churn, type ProposedRule } from '../../deployers/argocd/churn/tally';
import { counted } from '../../deployers/argocd/forecast/outlook';
import { formatVersion, installationOf, isAtLeast, type Version } from '../../deployers/argocd/installation';
import { isArgocdConfig } from '../../deployers/argocd/kinds';
import { get } from '../../core/model/access';
import { EMPTY_MAPPING, mapping, stringValue } from '../../core/model/build';
import { toPlain } from '../../core/model/plain';
import type { Mapping } from '../../core/model/value';
import { escapeTerminal } from '../../core/text/escape';
import { formatCount, formatPercent } from '../../core/text/format';
import { readWatch } from '../../deployers/argocd/churn/watch';
import { InputError, reasonOf } from '../../host/errors';
import { MANIFESTS } from '../../sources/manifests/cache';
import type { Project } from '../../workspace/project';
import { Task } from '../../host/task';
import { EXIT, type Call, type Command } from '../command';
import { COMMON_FLAGS, STDIN, inputsOf } from '../inputs';
import { paint, paragraph, print, printJson, table } from '../terminal';
import { VERSION_FLAG, isChosen, versionFlagOf } from './settings';
import { ARGOCD_SETTING } from '../../deployers/argocd/settings';

const OTHER_FIELDS = 10;

async function readConfig(project: Project, path: string): Promise<Mapping> {
  const { objects, problems } = await project
    .cached(MANIFESTS)
    .get(resolve(path), new Task())
    .catch((error: unknown) => Promise.reject(new InputError(`Cannot read ${path}: ${reasonOf(error)}.`)));
  const config = objects.find(({ value }) => isArgocdConfig(value));
  if (config) return config.value;
  throw new InputError(
    problems[0]
      ? `${path}:${problems[0].location.range.start.line + 1}: ${problems[0].message}`
      : `${path} holds no ConfigMap named argocd-cm.`,
  );
}

/** Undefined where nothing says which Argo CD it is. */
function versionOf(call: Call, project: Project, config: Mapping | undefined): Version | undefined {
  const settings = {
    ...project.configs.configFor(resolve(call.positionals[0]!)).settings.get(ARGOCD_SETTING),
    ...versionFlagOf(call),
  };
  if (settings.version === undefined && !config) return undefined;
  const { version } = installationOf(settings);
  if (!isAtLeast(version, 2, 8))
    throw new InputError(`Argo CD ${formatVersion(version)} has no ignoreResourceUpdates, which came with 2.8.`);
  const refusal = config && mistakesIn(config, version).find(({ effect }) => effect === 'refused');
  if (refusal)
    throw new InputError(`Argo CD cannot load the rules of this argocd-cm. ${refusal.key}: ${refusal.message}`);
  return version;
}

/** The keys of argocd-cm to set, each with what it holds already. */
function dataFor({ rules, ignorableUpdates }: Churn, config: Mapping | undefined, coverage: Coverage): Mapping {
  const changed = rules.reduce(withRule, config ?? EMPTY_MAPPING);
  return mapping([
    ...rules.map((rule) => [keyOf(rule), get(changed, 'data', keyOf(rule))] as const),
    [ENABLED_KEY, coverage.isEnabled || ignorableUpdates === 0 ? undefined : stringValue('true')],
  ]);
}

function notesFor(churn: Churn, coverage: Coverage, version: Version | undefined): string[] {
  return [
    !version &&
      churn.rules.length > 0 &&
      'No defaults are counted. Argo CD 3.x ignores all of status by default, and 2.8 to 2.13 ignore nothing until it is turned on: give --argocd-version and --argocd-cm to count only what is left.',
    !coverage.isEnabled && `This Argo CD skips no update at all until ${ENABLED_KEY} is "true".`,
    churn.alreadyIgnoredUpdates > 0 &&
      version !== undefined &&
      'An update that changes the health of an object causes a refresh whatever the rules say. A watch does not show health.',
    churn.rules.some(({ hasUntrackedObjects }) => hasUntrackedObjects) &&
      'Some of these objects carry no sign that an Application manages them. For such objects the rules count only with the annotation argocd.argoproj.io/ignore-resource-updates: "true".',
    churn.isLowerBound && 'So many different fields changed that not all were followed. The savings are lower bounds.',
    ...coverage.unevaluated.map(
      (expression) => `kubefit cannot evaluate the jq expression ${expression}, and takes it to cover nothing.`,
    ),
  ].filter((note) => note !== false);
}

function ruleText({ group, kind, updates, ignorableUpdates, fields }: ProposedRule): string {
  const rows = fields.map((count) => [`  ${formatCount(count.updates)}`, escapeTerminal(count.field)]);
  return [
    `${paint('bold', escapeTerminal(group === '' ? kind : `${kind}.${group}`))}: saves ${formatCount(ignorableUpdates)} of ${formatCount(updates)} refreshes`,
    ...table(rows, [0]),
  ].join('\n');
}

function churnText(churn: Churn, data: Mapping, version: Version | undefined): string[] {
  const { updates, objects, ignorableUpdates, alreadyIgnoredUpdates, otherFields } = churn;
  const covered =
    alreadyIgnoredUpdates > 0
      ? ` Argo CD ${version ? `${formatVersion(version)} ` : ''}ignores ${formatCount(alreadyIgnoredUpdates)} already.`
      : '';
  const saving =
    ignorableUpdates > 0
      ? `The entries below save ${formatCount(ignorableUpdates)} refreshes (${formatPercent(ignorableUpdates, updates)}).`
      : 'No rule would save a refresh.';
  const others = table(
    otherFields.map((other) => [
      `  ${formatCount(other.updates)}`,
      escapeTerminal(other.kind),
      escapeTerminal(other.field),
    ]),
    [0],
  );
  return [
    `${counted(updates, 'update')} of ${counted(objects, 'object')}.${covered} ${saving}`,
    ...churn.rules.map(ruleText),
    ...(others.length > 0
      ? [['These changed alone too, but are not times, so no rule is proposed:', ...others].join('\n')]
      : []),
    ...(data === EMPTY_MAPPING ? [] : [`Merge this into argocd-cm:\n\n${printConfig(data).trimEnd()}`]),
  ];
}

export const command: Command = {
  usage: 'argocd churn FILE… [flags]',
  description:
    'Reads a recorded watch (kubectl get -w -o yaml or -o json; - for standard input), and writes the ignoreResourceUpdates rules that stop refreshes for timestamps alone.',
  flags: {
    'argocd-cm': { value: 'FILE', help: 'count only what its rules do not cover' },
    ...VERSION_FLAG,
    ...COMMON_FLAGS,
  },
  async run(call) {
    const [format, configPath] = [call.choice('format', ['text', 'json']), call.text('argocd-cm')];
    if (call.positionals.length === 0)
      throw new InputError(
        'Name a recorded watch, or - for standard input. To record one: kubectl get KIND -A -w -o json > watch.json',
      );
    const { project } = await inputsOf(call, []);
    const config = configPath === undefined ? undefined : await readConfig(project, configPath);
    const version = versionOf(call, project, config);
    const coverage = new Coverage(version, config);
    const tally = new ChurnTally(coverage, (object) => isChosen(call, object));
    const notes: string[] = [];
    for (const path of call.positionals)
      notes.push(
        (await readWatch(path, path === STDIN ? process.stdin : createReadStream(path), tally, new Task())) ?? '',
      );
    const whole = tally.result();
    if (whole.objects === 0)
      throw new InputError(
        `No Kubernetes object ${call.has('object') ? 'matches --object' : 'was found'} in ${call.positionals.join(', ')}.`,
      );

    const churn = { ...whole, otherFields: whole.otherFields.slice(0, OTHER_FIELDS) };
    const data = dataFor(churn, config, coverage);
    const allNotes = [...notes.filter(Boolean), ...notesFor(churn, coverage, version)];
    if (format === 'json')
      printJson({ ...churn, argocdVersion: version && formatVersion(version), data: toPlain(data), notes: allNotes });
    else
      print(
        [
          ...churnText(churn, data, version),
          ...allNotes.map((note) => paint('dim', paragraph(escapeTerminal(note), ''))),
        ].join('\n\n'),
      );
    return EXIT.fits;
  },
};
