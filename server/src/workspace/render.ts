/** From deliveries to objects. What a deployer declares takes the place of the defaults for the same files. */
import { groupBy } from '../core/model/group-by';
import type { SourceObject, UnmeasuredReason } from '../core/model/source';
import { isInside } from '../host/files';
import type { Task } from '../host/task';
import type { Finding } from '../rules/finding';
import { mapWithProgress } from '../sources/rendering';
import { renderOnce } from './deliveries/renderings';
import type { Declared, Delivery, Inputs } from './delivery';
import { guarded } from './failures';
import type { Rendered } from './feature';
import type { Project } from './project';
import type { Selection } from './select';

/** One rendering. */
interface Job extends Delivery {
  /** Those that ask for just these inputs. None for a delivery that a source found. */
  readonly declared: readonly Declared[];
}

export interface Delivered extends Job, Rendered {}

function jobsFor(declared: readonly Declared[], only?: readonly string[]): Job[] {
  return [...groupBy(declared, ({ inputs }) => JSON.stringify(inputs)).values()].flatMap((equal) => {
    const inputs = equal[0]?.inputs;
    return inputs ? [{ inputs: { ...inputs, only }, declared: equal }] : [];
  });
}

function plan(project: Project, { roots }: Selection, found: readonly Delivery[]): Job[] {
  const isRendered = ({ inputs }: Declared): boolean =>
    inputs !== undefined && inputs.source !== 'manifest' && project.usesSource(inputs.source);
  const declared = (project.deliveries.survey?.followed ?? [])
    .flatMap(({ deliveries }) => deliveries)
    .filter(isRendered);
  const keyOf = (inputs?: Inputs): string => `${inputs?.source} ${inputs?.path}`;
  const byPath = groupBy(declared, ({ inputs }) => keyOf(inputs));
  const waiting = new Map(byPath);
  const jobs = found.flatMap((delivery): Job[] => {
    const key = keyOf(delivery.inputs);
    const own = jobsFor(waiting.get(key) ?? [], delivery.inputs.only);
    waiting.delete(key);
    return delivery.isDefault && byPath.has(key) ? own : [...own, { ...delivery, declared: [] }];
  });
  // No source finds these by itself: a folder for which Flux generates the kustomization, a packaged chart.
  const isSelected = ({ inputs: { path } }: Job): boolean =>
    roots.some((root) => isInside(root, path)) && !project.configs.ignores(path);
  return [...jobs, ...jobsFor([...waiting.values()].flat()).filter(isSelected)];
}

/** A base, or a file of resources, that reaches a cluster only through a declared build is judged as a part of that. */
function isSuperseded(
  project: Project,
  { roots }: Selection,
  built: ReadonlySet<Declared>,
  { inputs: { path, source }, isDefault }: Job,
): boolean {
  const covering = isDefault && built.size > 0 ? (project.deliveries.survey?.index.covering(path, source) ?? []) : [];
  return covering.length > 0 && covering.every((delivery) => built.has(delivery)) && !roots.includes(path);
}

function withReason(rendered: Rendered, reason: UnmeasuredReason | undefined): Rendered {
  const findings = rendered.findings.map((each) =>
    each.unmeasured ? { ...each, reason: each.reason ?? reason } : each,
  );
  return { ...rendered, findings };
}

/** Where the parameters are in doubt, so is the result, and a failure may be for want of them. */
function withDoubt(rendered: Rendered, { declared }: Job): Rendered {
  const [first] = declared;
  if (!first?.doubt || declared.some(({ doubt }) => !doubt)) return rendered;
  const { message, reason } = first.doubt;
  const caveat = `The ${first.applier.name} may render it otherwise, since ${message}.`;
  const objects = rendered.objects.map(
    (object): SourceObject => (object.certainty === 'exact' ? { ...object, certainty: 'estimate', caveat } : object),
  );
  return withReason({ ...rendered, objects }, reason);
}

/** A plugin may write what a build lacks before it runs it, so a failure without the plugin shows nothing. */
function asInputOfPlugin(project: Project, rendered: Rendered, { inputs: { path, source } }: Job): Rendered {
  const mayHaveFailed = source !== 'manifest' && rendered.findings.length > 0;
  const covering = mayHaveFailed ? (project.deliveries.survey?.index.covering(path, source) ?? []) : [];
  return covering.length > 0 && covering.every(({ inputs }) => !inputs) ? withReason(rendered, 'plugin') : rendered;
}

/**
 * A base may need what its overlay gives it, and is then measured as a part of that. And what stops several
 * renderings, such as a remote base, is said once.
 */
function withEachCauseOnce(all: readonly Delivered[]): Delivered[] {
  const parts = new Set(all.flatMap(({ objects, parts = [] }) => (objects.length > 0 ? parts : [])));
  const keyOf = ({ code, location, message }: Finding): string => JSON.stringify([code.name, location, message]);
  const said = new Set<string>();
  return all.map((each) => {
    const isPart = each.objects.length === 0 && each.declared.length === 0 && parts.has(each.inputs.path);
    const findings = isPart ? [] : each.findings.filter((finding) => !said.has(keyOf(finding)));
    for (const finding of findings) said.add(keyOf(finding));
    return { ...each, findings };
  });
}

/** In the order of `found`. */
export async function renderAll(
  project: Project,
  selection: Selection,
  found: readonly Delivery[],
  task: Task,
  failures: Finding[],
): Promise<Delivered[]> {
  const results = new Map<Job, Delivered>();
  const render = async (job: Job): Promise<void> => {
    const { inputs, declared } = job;
    const work = (): Promise<Rendered> =>
      declared.length > 0
        ? renderOnce(project, inputs, task)
        : project.sourceOf(inputs.source).render(project, inputs, task);
    const rendered = (await guarded(inputs.path, work, failures)) ?? { objects: [], findings: [] };
    results.set(job, { ...job, ...withDoubt(asInputOfPlugin(project, rendered, job), job) });
  };
  const run = (jobs: readonly Job[]): Promise<unknown> =>
    mapWithProgress(jobs, ({ inputs }) => inputs.path, task, render);

  const jobs = plan(project, selection, found);
  await run(jobs.filter(({ declared }) => declared.length > 0));
  const builds = [...results.values()].filter(
    ({ inputs, objects }) => inputs.source === 'kustomize' && objects.length > 0,
  );
  const built = new Set(builds.flatMap(({ declared }) => declared));
  await run(jobs.filter((job) => job.declared.length === 0 && !isSuperseded(project, selection, built, job)));
  return withEachCauseOnce(jobs.flatMap((job) => results.get(job) ?? []));
}
