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
import { get } from '../../core/model/access';
import { identityOf } from '../../core/model/identity';
import type { Origin } from '../../core/model/source';
import type { Analysis } from '../../rules/analysis';
import type { Finding } from '../../rules/finding';
import { judge, type Report } from '../../rules/judge';
import { overLimit } from '../../rules/over-limit';
import type { Project } from '../../workspace/project';
import type { Task } from '../../host/task';
import { applierOf } from './deliveries';
import { Forecaster } from './forecast/forecaster';
import { viewFrom } from './view';

/** No escaping or last-applied copy makes an object this many times larger. */
const MOST_GROWTH = 4;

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

/** The Application's end of an object that does not fit as the Application applies it. */
export function oversizeFindings(project: Project, { owner, outlooks }: Outlooks): Finding[] {
  const { installation } = viewFrom(project, owner.origin.extent.file);
  const findings = new Map<string, Finding>();
  for (const { application, deployed, terms } of outlooks) {
    const threshold = Math.min(...Object.values(terms.limits)) / MOST_GROWTH;
    for (const object of deployed.flatMap(({ objects }) => objects.filter(({ value }) => value.bytes > threshold))) {
      const deployment = applierOf(application, installation).deploy(object.value);
      for (const { code, message, location } of judge(
        { ...object, value: deployment.value! },
        project.policyFor(object, { deployment }),
        [overLimit],
      ).findings) {
        const finding: Finding = {
          code,
          severity: 'error',
          message: `Application ${identityOf(application).name} cannot sync: ${message}`,
          location: owner.origin.headline,
          related: [{ location, message: 'The object that it deploys' }],
        };
        const key = `${code} ${location.file} ${location.range.start.line} ${identityOf(object.value).name}`;
        findings.set(key, findings.get(key) ?? finding);
      }
    }
  }
  return [...findings.values()];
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
    const all = wantsForecast(report) ? await forecaster.outlooksOf(report.object, report.policy) : undefined;
    reports.push(
      all
        ? withForecast(report, all)
        : isArgocdConfig(report.object.value)
          ? withConfigFindings(project, report)
          : report,
    );
    if (!all) continue;
    outlooksByOrigin.set(report.object.origin, all);
    findings.push(...oversizeFindings(project, all).map((each) => ({ ...each, silenced: silencedFor(report) })));
  }
  return { ...analysis, reports, findings };
}
