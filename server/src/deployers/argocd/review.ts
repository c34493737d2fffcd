/** Puts forecasts, and the findings on argocd-cm, into an analysis. */
import { counted } from '../../core/text/format';
import { silencedFor } from '../../rules/silence';
import { findingFor, mistakesIn } from './churn/lint';
import { figuresOf } from './forecast/figures';
import { hasRealStatus } from './forecast/grown';
import { findingsOf, fullestOf, type Outlook, type Outlooks } from './forecast/outlook';
import { definesApplications, isApplicationSet, isArgocdConfig } from './kinds';
import { shareOf, type ApplyMode } from '../../core/measure/limits';
import type { ModeSizes } from '../../core/measure/sizes';
import { child, get } from '../../core/model/access';
import { identityOf } from '../../core/model/identity';
import type { Origin } from '../../core/model/source';
import type { Analysis } from '../../rules/analysis';
import { type Report } from '../../rules/judge';
import type { Project } from '../../workspace/project';
import type { Task } from '../../host/task';
import { Forecaster } from './forecast/forecaster';
import { syncFindings } from './sync-findings';
import { viewFrom } from './view';

/** For the editor's hover and fixes. */
export const outlooksByOrigin = new WeakMap<Origin, Outlooks>();

function forecastMode(applied: ModeSizes, { grown, terms }: Outlook, mode: ApplyMode): ModeSizes {
  if (applied.outcome !== 'ok') return applied;
  const { outcome, limit, storedBytes } = figuresOf(grown, { ...terms, mode });
  const uses = applied.uses.map((use) => (use.name === limit.name ? limit : use));
  return {
    ...applied,
    outcome,
    storedBytes,
    uses,
    limit: shareOf(limit) >= shareOf(applied.limit) ? limit : applied.limit,
  };
}

function caveatFor({ outlooks }: Outlooks, { application, grown, reason }: Outlook, isSet: boolean): string {
  const content = reason === undefined ? counted(grown.lists.count, 'resource') : 'no resource counted';
  const subject = isSet
    ? `${identityOf(application).name}, the fullest of its ${counted(outlooks.length, 'Application')},`
    : 'this Application';
  return `A forecast for ${subject} with ${content} and a full history in its status.`;
}

/** The sizes of an ApplicationSet stay its own, and only the meter shows its fullest Application. */
function withForecast(report: Report, all: Outlooks): Report {
  const findings = [...report.findings, ...findingsOf(all)];
  const fullest = fullestOf(all.outlooks);
  if (!fullest) return { ...report, findings };
  const isSet = isApplicationSet(report.object.value);
  const certainty = fullest.reason === undefined ? 'estimate' : 'at-least';
  const { level, limit } = fullest.figures;
  const modeOf = (mode: ApplyMode): ModeSizes => forecastMode(report.sizes.modes[mode], fullest, mode);
  return {
    ...report,
    object: {
      ...report.object,
      certainty: isSet ? report.object.certainty : certainty,
      caveat: caveatFor(all, fullest, isSet),
    },
    sizes: isSet
      ? report.sizes
      : {
          ...report.sizes,
          modes: {
            'client-side': modeOf('client-side'),
            'server-side': modeOf('server-side'),
            create: modeOf('create'),
          },
        },
    meter:
      report.meter.level !== 'ok' && shareOf(report.meter.limit) > shareOf(limit)
        ? report.meter
        : { level, mode: fullest.terms.mode, limit, certainty },
    forecast: true,
    findings,
  };
}

/** As it is written, an Application may lack what a kustomization then adds to it. */
function isAsDeployed({ deliveries: { survey } }: Project, { object: { source, value, origin } }: Report): boolean {
  const { file } = origin.extent;
  if (source !== 'manifest' || !survey?.isRendered(file)) return true;
  return survey.followedIn(file).some(({ declaration }) => child(declaration.value, 'spec') === child(value, 'spec'));
}

function withConfigFindings(project: Project, report: Report): Report {
  const { object } = report;
  const { version } = viewFrom(project, object.origin.extent.file).installation;
  const findings = mistakesIn(object.value, version).map((mistake) => findingFor(object, mistake));
  return { ...report, findings: [...report.findings, ...findings] };
}

/** An export is measured as it is, and a patch for an Application has nothing to forecast. */
function wantsForecast({ object: { value } }: Report): boolean {
  return (
    definesApplications(value) &&
    !hasRealStatus(value) &&
    ['source', 'sources', 'sourceHydrator', 'generators'].some((key) => get(value, 'spec', key))
  );
}

export async function review(project: Project, analysis: Analysis, task: Task, openFile?: string): Promise<Analysis> {
  const forecaster = new Forecaster(project, task, { openFile });
  const reports: Report[] = [];
  const findings = [...analysis.findings];
  for (const report of analysis.reports) {
    const isWanted = wantsForecast(report) && (openFile !== undefined || isAsDeployed(project, report));
    const all = isWanted ? await forecaster.outlooksOf(report.object, report.policy) : undefined;
    reports.push(
      all
        ? withForecast(report, all)
        : isArgocdConfig(report.object.value)
          ? withConfigFindings(project, report)
          : report,
    );
    if (!all) continue;
    outlooksByOrigin.set(report.object.origin, all);
    const blocked = isAsDeployed(project, report) ? await syncFindings(project, all) : [];
    findings.push(...blocked.map((each) => ({ ...each, silenced: silencedFor(report) })));
  }
  return { ...analysis, reports, findings };
}
