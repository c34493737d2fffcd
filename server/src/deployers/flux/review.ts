/** What is said at Flux's own objects: what could not be followed, and why a HelmRelease fails. */
import { get } from '../../core/model/access';
import { identityOf } from '../../core/model/identity';
import type { SourceObject } from '../../core/model/source';
import type { Task } from '../../host/task';
import type { Analysis } from '../../rules/analysis';
import { finding, type Finding } from '../../rules/finding';
import type { Report } from '../../rules/judge';
import { silencedFor } from '../../rules/silence';
import { shownIn } from '../../sources/rendering';
import { Asker, Background } from '../../workspace/deliveries/background';
import { Catalogue } from '../../workspace/deliveries/catalogue';
import { Echoes } from '../../workspace/deliveries/echo';
import { renderOnce } from '../../workspace/deliveries/renderings';
import type { Ordered, Orders } from '../../workspace/delivery';
import type { Rendered } from '../../workspace/feature';
import type { Project, ProjectCache } from '../../workspace/project';
import type { Gap } from '../gap';
import { NOT_FOLLOWED, NOT_RENDERED } from './codes';
import { isFluxDeclaration, isHelmRelease } from './kinds';
import { ordersOf } from './orders';

const CHARTS: ProjectCache<Background<Rendered>> = {
  lifetime: 'project',
  create: (project) => new Background(project),
};

/** As the survey followed it. It passes over a HelmRelease that cannot deliver any file of the repository. */
async function ordersFor(project: Project, { value, origin }: SourceObject): Promise<readonly Orders[]> {
  const { survey, written } = project.deliveries;
  const { file, range } = origin.extent;
  const isSame = (other: SourceObject): boolean =>
    other.origin.extent.range.start.line === range.start.line &&
    identityOf(other.value).kind === identityOf(value).kind;
  const followed = survey?.followedIn(file).filter(({ declaration }) => isSame(declaration)) ?? [];
  if (followed.length > 0 || survey?.isRendered(file)) return followed;
  return [await ordersOf(project, value, (survey?.catalogue ?? new Catalogue(project, written)).contextOf(file))];
}

function gapFinding({ value, origin }: SourceObject, { message, reason, command }: Gap, isRendered: boolean): Finding {
  const { kind, name } = identityOf(value);
  const state = isRendered ? 'is only an estimate' : 'is not measured';
  return finding(isHelmRelease(value) ? NOT_RENDERED : NOT_FOLLOWED, {
    message: `What the ${kind} ${name} deploys ${state}: ${message}.`,
    location: origin.headline,
    reason,
    command,
  });
}

/** For a chart that is not checked along with its HelmRelease. */
async function echoesOf(
  project: Project,
  { value, origin }: SourceObject,
  deliveries: readonly Ordered[],
  asker: Asker,
): Promise<Finding[]> {
  const echoes = new Echoes(project, origin.headline);
  const lead = `HelmRelease ${identityOf(value).name} cannot be installed`;
  const unmeasured: Finding[] = [];
  for (const [index, { inputs, applier, doubt }] of deliveries.entries()) {
    if (!inputs) continue;
    const place = `${origin.extent.file} ${identityOf(value).name} ${index}`;
    const rendered = await project
      .cached(CHARTS)
      .resultOf({ place, key: JSON.stringify(inputs), run: (task) => renderOnce(project, inputs, task) }, asker);
    echoes.addObjects(rendered?.objects ?? [], applier, lead);
    for (const each of rendered?.findings ?? []) {
      if (each.unmeasured) unmeasured.push(shownIn(origin.headline, { ...each, reason: each.reason ?? doubt?.reason }));
      else if (each.severity === 'error') echoes.add(each, lead);
    }
  }
  return [...echoes.findings, ...unmeasured];
}

async function findingsOn(
  project: Project,
  report: Report,
  checkedCharts: ReadonlySet<string>,
  asker: Asker,
): Promise<Finding[]> {
  const { object } = report;
  if (isHelmRelease(object.value) && !project.usesSource('helm')) return [];
  const orders = await ordersFor(project, object);
  const gaps = orders.flatMap(({ gaps, deliveries }) =>
    gaps.map((gap) => gapFinding(object, gap, deliveries.length > 0)),
  );
  const isUnchecked = ({ inputs }: Ordered): boolean => inputs?.source === 'helm' && !checkedCharts.has(inputs.path);
  const echoes = await echoesOf(
    project,
    object,
    orders.flatMap(({ deliveries }) => deliveries).filter(isUnchecked),
    asker,
  );
  return [...gaps, ...echoes].map((each) => ({ ...each, silenced: silencedFor(report) }));
}

export async function review(project: Project, analysis: Analysis, task: Task, openFile?: string): Promise<Analysis> {
  const asker = new Asker(task, openFile);
  const checkedCharts = new Set(analysis.releases.map(({ chart }) => chart));
  const said = new Set(analysis.findings.map(({ message }) => message));
  // A declaration may be listed both as it is written and as it is built.
  const found = new Map<string, Finding>();
  for (const report of analysis.reports.filter(
    ({ object }) => isFluxDeclaration(object.value) && get(object.value, 'spec'),
  )) {
    for (const each of await findingsOn(project, report, checkedCharts, asker))
      if (!said.has(each.message)) found.set(JSON.stringify([each.location, each.message]), each);
    await task.pause();
  }
  return { ...analysis, findings: [...analysis.findings, ...found.values()] };
}
