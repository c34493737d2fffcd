/** `kubefit argocd forecast`. */
import { identityOf } from '../../../core/model/identity';
import { toPlain, type Plain } from '../../../core/model/plain';
import type { SourceObject } from '../../../core/model/source';
import type { Location } from '../../../core/text/location';
import type { Task } from '../../../host/task';
import type { Finding } from '../../../rules/finding';
import { silencedFor, unsilenced } from '../../../rules/silence';
import type { Project } from '../../../workspace/project';
import { NOT_FORECAST } from '../codes';
import { syncingBytes, type Figures } from '../forecast/figures';
import { wholeStatus } from '../forecast/grown';
import { findingsOf, valuesSentences, type Outlook, type Outlooks } from '../forecast/outlook';
import { gzipProposal, inlineValuesTotal, remediesFor, sourceCopies, type Remedy } from '../forecast/remedies';
import { formatVersion } from '../installation';
import { forecastAll, survey } from '../survey';
import { syncFindings } from '../sync-findings';
import { installationsOf, isChosen, type ArgocdRequest } from './request';

export interface ForecastRequest extends ArgocdRequest {
  /** What is deployed, for a source that is not in the workspace. */
  readonly manifests?: string;
  readonly budget?: number;
  readonly withStatus?: boolean;
}

export interface ApplicationForecast {
  readonly name: string;
  readonly namespace?: string;
  readonly location: Location;
  readonly applicationSet?: string;
  readonly basis: 'forecast' | 'export' | 'not-forecast';
  /** Why it is not forecast. The figures then count no resources. */
  readonly reason?: string;
  readonly resources: number;
  readonly figures: Figures;
  readonly gzipStatusBytes: number;
  readonly syncingBytes: number;
  readonly inlineValuesBytes: number;
  readonly sourceCopies: number;
  readonly notes: readonly string[];
  readonly remedies: readonly Remedy[];
  readonly status?: Plain;
}

export interface FleetForecast {
  readonly applications: readonly ApplicationForecast[];
  readonly findings: readonly Finding[];
  readonly argocdVersion: string;
  readonly totalBytes: number;
  readonly totalGzipStatusBytes: number;
  readonly budgetBytes: number;
  /** Something was not forecast, and counts without its resources. */
  readonly isLowerBound: boolean;
}

function forecastOf(owner: SourceObject, outlook: Outlook, withStatus = false): ApplicationForecast {
  const { application, reason, grown, terms, figures } = outlook;
  const { name, namespace } = identityOf(application);
  const gzip = gzipProposal(grown, terms);
  return {
    name,
    namespace,
    location: owner.origin.extent,
    applicationSet: owner.value === application ? undefined : identityOf(owner.value).name,
    basis: reason !== undefined ? 'not-forecast' : grown.isExport ? 'export' : 'forecast',
    reason,
    resources: grown.lists.count,
    figures,
    gzipStatusBytes: gzip.figures.storedBytes,
    syncingBytes: syncingBytes(grown),
    inlineValuesBytes: inlineValuesTotal(application),
    sourceCopies: sourceCopies(grown),
    notes: valuesSentences(outlook),
    remedies: reason === undefined ? [...remediesFor(grown, terms), gzip] : [],
    status: withStatus && reason === undefined ? toPlain(wholeStatus(grown)) : undefined,
  };
}

async function findingsFor(project: Project, all: Outlooks): Promise<Finding[]> {
  const subject = { object: all.owner, policy: project.policyFor(all.owner) };
  const findings = [...findingsOf(all), ...(await syncFindings(project, all))].map((finding) =>
    finding.code === NOT_FORECAST ? { ...finding, unmeasured: true } : finding,
  );
  return unsilenced(findings, silencedFor(subject));
}

function chosen(request: ForecastRequest, all: Outlooks): Outlooks[] {
  if (isChosen(request, all.owner.value)) return [all];
  const outlooks = all.outlooks.filter(({ application }) => isChosen(request, application));
  return outlooks.length > 0 ? [{ ...all, outlooks, gaps: [] }] : [];
}

/** Undefined where there is no Application, and nothing that may hide one. */
export async function forecastApplications(
  project: Project,
  request: ForecastRequest,
  task: Task,
): Promise<FleetForecast | undefined> {
  const { paths, manifests, budget, withStatus } = request;
  const installationFor = installationsOf(request);
  const found = await survey(project, paths, task);
  const everyOwner = await forecastAll(project, found.objects, task, { manifests, installationFor });
  const owners = everyOwner.flatMap((all) => chosen(request, all));
  if (owners.length + found.findings.length === 0) return undefined;

  const applications: ApplicationForecast[] = [];
  const findings = [found.findings];
  for (const all of owners) {
    const { owner, outlooks } = all;
    findings.push(await findingsFor(project, all));
    for (const outlook of outlooks) applications.push(forecastOf(owner, outlook, withStatus));
    await task.pause();
  }
  const { settings } = project.configs.configFor(owners[0]?.owner.origin.extent.file ?? paths[0] ?? '');
  const { version, storageBudget } = installationFor(settings);
  return {
    applications,
    findings: findings.flat(),
    argocdVersion: formatVersion(version),
    totalBytes: applications.reduce((sum, { figures }) => sum + figures.storedBytes, 0),
    totalGzipStatusBytes: applications.reduce((sum, { gzipStatusBytes }) => sum + gzipStatusBytes, 0),
    budgetBytes: budget ?? storageBudget,
    isLowerBound:
      found.findings.length > 0 ||
      owners.some(({ gaps }) => gaps.length > 0) ||
      applications.some(({ reason }) => reason !== undefined),
  };
}
