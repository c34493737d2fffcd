import { resolve } from 'node:path';
import { NOT_FORECAST } from '../../deployers/argocd/codes';
import { syncingBytes } from '../../deployers/argocd/forecast/figures';
import { wholeStatus } from '../../deployers/argocd/forecast/grown';
import { findingsOf, type Outlook, type Outlooks } from '../../deployers/argocd/forecast/outlook';
import {
  gzipProposal,
  inlineValuesTotal,
  remediesFor,
  sourceCopies,
  type Remedy,
} from '../../deployers/argocd/forecast/remedies';
import { formatVersion } from '../../deployers/argocd/installation';
import { identityOf } from '../../core/model/identity';
import { toPlain } from '../../core/model/plain';
import type { Finding } from '../../rules/finding';
import { oversizeFindings } from '../../deployers/argocd/review';
import { forecastAll, survey } from '../../deployers/argocd/survey';
import { InputError } from '../../host/errors';
import { silencedFor, unsilenced } from '../../rules/silence';
import type { Project } from '../../workspace/project';
import { Task } from '../../host/task';
import { EXIT, type Call, type Command, type ExitStatus } from '../command';
import { findingJson } from '../findings';
import { COMMON_FLAGS, STDIN, inputsOf } from '../inputs';
import { displayPath, print, printJson } from '../terminal';
import { forecastText, type FleetForecast, type Row } from './forecast-text';
import { VERSION_FLAG, installationsOf, isChosen } from './settings';

function remedyJson({ id, description, figures: { storedBytes, maxResources, outcome } }: Remedy): object {
  return { id, description, storedBytes, maxResources, outcome };
}

function rowJson({ owner, outlook, gzip }: Row, withStatus: boolean): object {
  const { application, reason, grown, terms, figures } = outlook;
  const { name, namespace } = identityOf(application);
  const { file, range } = owner.origin.extent;
  const identity = {
    name,
    namespace,
    file: displayPath(file),
    line: range.start.line + 1,
    applicationSet: owner.value === application ? undefined : identityOf(owner.value).name,
  };
  const outcome = reason === undefined || figures.outcome !== 'ok' ? figures.outcome : 'unknown';
  if (reason !== undefined)
    return {
      ...identity,
      basis: 'not-forecast',
      reason,
      resources: null,
      storedBytes: null,
      gzipStatusBytes: null,
      maxResources: null,
      outcome,
      atLeastBytes: figures.limit.used,
    };
  return {
    ...identity,
    basis: grown.isExport ? 'export' : 'forecast',
    resources: grown.lists.count,
    storedBytes: figures.storedBytes,
    gzipStatusBytes: gzip.figures.storedBytes,
    maxResources: figures.maxResources ?? null,
    outcome,
    limit: figures.limit,
    syncingBytes: syncingBytes(grown),
    inlineValuesBytes: inlineValuesTotal(application),
    sourceCopies: sourceCopies(grown),
    remedies: [...remediesFor(grown, terms), gzip].map(remedyJson),
    status: withStatus ? toPlain(wholeStatus(grown)) : undefined,
  };
}

function findingsFor(project: Project, all: Outlooks): Finding[] {
  const subject = { object: all.owner, policy: project.policyFor(all.owner) };
  const findings = unsilenced([...findingsOf(all), ...oversizeFindings(project, all)], silencedFor(subject));
  return findings.map((finding) => (finding.code === NOT_FORECAST ? { ...finding, unmeasured: true } : finding));
}

function exitStatusOf({ findings, totalBytes, budgetBytes }: FleetForecast): ExitStatus {
  if (findings.some(({ unmeasured }) => unmeasured)) return EXIT.unmeasured;
  return totalBytes > budgetBytes || findings.some(({ severity }) => severity === 'error') ? EXIT.tooLarge : EXIT.fits;
}

function chosen(call: Call, all: Outlooks): Outlooks[] {
  if (isChosen(call, all.owner.value)) return [all];
  const outlooks = all.outlooks.filter(({ application }) => isChosen(call, application));
  return outlooks.length > 0 ? [{ ...all, outlooks, reasons: [] }] : [];
}

async function forecast(call: Call): Promise<FleetForecast> {
  const [manifests, budget, installationFor] = [call.text('manifests'), call.count('budget'), installationsOf(call)];
  const paths = call.positionals.length > 0 ? call.positionals : ['.'];
  if (manifests === STDIN && paths.includes(STDIN))
    throw new InputError('Standard input can hold the Applications or the manifests, but not both.');
  const { project } = await inputsOf(call, manifests === STDIN ? [STDIN] : paths);
  const task = new Task();
  const found = await survey(
    project,
    paths.map((path) => resolve(path)),
    task,
  );
  const options = { manifests: manifests && resolve(manifests), installationFor };
  const owners = (await forecastAll(project, found.objects, task, options)).flatMap((all) => chosen(call, all));
  if (owners.length + found.findings.length === 0)
    throw new InputError(
      `No Argo CD Application or ApplicationSet ${call.has('object') ? 'matches --object' : 'was found'} in ${paths.join(', ')}.`,
    );

  const rows: Row[] = [];
  for (const { owner, outlooks } of owners) {
    for (const outlook of outlooks) rows.push({ owner, outlook, gzip: gzipProposal(outlook.grown, outlook.terms) });
    await task.pause();
  }
  const installation = installationFor(
    project.configs.configFor(owners[0]?.owner.origin.extent.file ?? resolve(paths[0]!)).settings,
  );
  const sum = (part: (row: Row) => Pick<Outlook, 'figures'>): number =>
    rows.reduce((total, row) => total + part(row).figures.storedBytes, 0);
  return {
    rows,
    findings: [...found.findings, ...owners.flatMap((all) => findingsFor(project, all))],
    argocdVersion: formatVersion(installation.version),
    totalBytes: sum(({ outlook }) => outlook),
    totalGzipStatusBytes: sum(({ gzip }) => gzip),
    budgetBytes: budget ?? installation.storageBudget,
    isLowerBound:
      found.findings.length > 0 ||
      owners.some(({ outlooks, reasons }) => reasons.length > 0 || outlooks.some(({ reason }) => reason !== undefined)),
  };
}

export const command: Command = {
  usage: 'argocd forecast [PATH…] [flags]',
  description:
    'Forecasts the stored size of Argo CD Applications, with the status that Argo CD will write. An export is measured as it is.',
  flags: {
    manifests: { value: 'PATH', help: 'what is deployed, for a source that is not in the workspace' },
    ...VERSION_FLAG,
    budget: { value: 'BYTES', help: 'for all Applications together; the default is 800000000' },
    all: { help: 'list every Application, not only the fullest' },
    'with-status': { help: 'in JSON, add the whole status of each' },
    ...COMMON_FLAGS,
  },
  async run(call) {
    const format = call.choice('format', ['text', 'json']);
    const fleet = await forecast(call);
    const { rows, findings, ...totals } = fleet;
    if (format === 'json')
      printJson({
        applications: rows.map((row) => rowJson(row, call.has('with-status'))),
        ...totals,
        diagnostics: findings.map(findingJson),
      });
    else print(forecastText(fleet, call.has('all')));
    return exitStatusOf(fleet);
  },
};
