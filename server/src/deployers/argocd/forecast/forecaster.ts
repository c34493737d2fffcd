import { NULL } from '../../../core/model/build';
import { toJson } from '../../../core/model/plain';
import { isInside } from '../../../host/files';
import { Asker, Background } from '../../../workspace/deliveries/background';
import { Gap } from '../../gap';
import { deployedBy } from './deployed';
import { figuresOf, type Terms } from './figures';
import { exportedGrowth, forecastGrowth, hasRealStatus, type Grown } from './grown';
import type { Deployed, Outlook, Outlooks } from './outlook';
import type { Installation } from '../installation';
import { isApplicationSet } from '../kinds';
import { deploysSomething, explicitTypeOf, sourcesOf } from '../source';
import type { Settings } from '../../../settings/settings';
import { APPLY_MODES } from '../../../core/measure/limits';
import { get } from '../../../core/model/access';
import type { SourceObject } from '../../../core/model/source';
import type { Mapping } from '../../../core/model/value';
import type { Policy } from '../../../rules/subject';
import type { Project, ProjectCache } from '../../../workspace/project';
import type { Task } from '../../../host/task';
import { viewFrom, type Recipe, type View } from '../view';

type Result = Deployed | Gap;

export interface ForecastOptions {
  /** Set in an editor, where slow work goes on in the background. */
  readonly openFile?: string;
  /** Instead of what the settings say. */
  readonly installationFor?: (settings: Settings) => Installation;
  /** May replace what was found for an Application's sources. */
  readonly substitute?: (application: Mapping, find: () => Promise<readonly Result[]>) => Promise<readonly Result[]>;
}

class Pending extends Error {}

const SOURCES: ProjectCache<Background<Result>> = { lifetime: 'project', create: (project) => new Background(project) };

/** Helm and kustomize read only what is saved. */
function keyOf({ files }: Project, { source, type, folder, inputs, doubt }: Recipe): string {
  if (type !== 'Directory') return JSON.stringify([folder, inputs, doubt?.message]);
  const unsaved = [...files.open].filter(([file]) => isInside(folder, file)).map(([, { revision }]) => revision);
  return JSON.stringify([folder, toJson(get(source, 'directory') ?? NULL), unsaved]);
}

/** Typing in one Application of a file leaves the others as they were. */
const latest = new WeakMap<Mapping, { readonly inputs: readonly unknown[]; readonly grown: Grown }>();

function growthOf(application: Mapping, deployed: readonly Deployed[], installation: Installation): Grown {
  const inputs = [installation, ...deployed];
  const known = latest.get(application);
  if (known?.inputs.length === inputs.length && known.inputs.every((input, index) => input === inputs[index]))
    return known.grown;
  const found = deployed.map(({ type }) => type);
  const types = sourcesOf(application).map(
    (source) => (deploysSomething(source) ? found.shift() : undefined) ?? explicitTypeOf(source) ?? 'Directory',
  );
  const grown = forecastGrowth(
    application,
    deployed.flatMap(({ objects }) => objects.map(({ value }) => value)),
    types,
    installation,
  );
  latest.set(application, { inputs, grown });
  return grown;
}

/** Serves for one analysis. */
export class Forecaster {
  private readonly ownersByFile = new Map<string, number>();
  private readonly asker: Asker;

  constructor(
    private readonly project: Project,
    private readonly task: Task,
    private readonly options: ForecastOptions = {},
  ) {
    this.asker = new Asker(task, options.openFile);
  }

  /** In an editor, undefined while a source is read for the first time. */
  async outlooksOf(owner: SourceObject, policy: Policy): Promise<Outlooks | undefined> {
    const { file } = owner.origin.extent;
    const view = viewFrom(this.project, file);
    const { applications, gaps } = await view.applicationsOf(owner.value);
    const ordinal = (this.ownersByFile.get(file) ?? 0) + 1;
    this.ownersByFile.set(file, ordinal);
    // The ApplicationSet controller creates its Applications, and writes no last-applied annotation.
    const mode = isApplicationSet(owner.value)
      ? 'create'
      : (APPLY_MODES.find((candidate) => policy.apply.includes(candidate)) ?? 'client-side');
    const terms = { mode, limits: policy.limits, warnAt: policy.warnAt, namespace: policy.namespace };
    const outlooks: Outlook[] = [];
    for (const [index, application] of applications.entries()) {
      await this.task.pause();
      try {
        outlooks.push(await this.outlookOf(view, application, terms, `${file} ${ordinal} ${index}`));
      } catch (error) {
        if (!(error instanceof Pending)) throw error;
      }
    }
    return outlooks.length === applications.length ? { owner, outlooks, gaps } : undefined;
  }

  private async outlookOf(view: View, application: Mapping, terms: Terms, place: string): Promise<Outlook> {
    if (hasRealStatus(application)) {
      const grown = exportedGrowth(application);
      return { application, deployed: [], grown, terms, figures: figuresOf(grown, terms) };
    }
    const find = (): Promise<Result[]> => this.resultsFor(view, application, place);
    const results = await (this.options.substitute?.(application, find) ?? find());
    const gap = results.find((result) => result instanceof Gap);
    const reason = gap?.message;
    const deployed = results.filter((result): result is Deployed => !(result instanceof Gap));
    const grown = growthOf(
      application,
      reason === undefined ? deployed : [],
      this.options.installationFor?.(view.settings) ?? view.installation,
    );
    return { application, deployed, reason, gap, grown, terms, figures: figuresOf(grown, terms) };
  }

  private async resultsFor(view: View, application: Mapping, place: string): Promise<Result[]> {
    const sources = sourcesOf(application).filter(deploysSomething);
    if (sources.length === 0)
      return [
        new Gap(
          get(application, 'spec', 'sourceHydrator')
            ? 'it syncs from a branch that the source hydrator writes'
            : 'it names no source',
        ),
      ];
    const results: Result[] = [];
    for (const [index, source] of sources.entries()) {
      const recipe = await view.recipeFor(application, source);
      results.push(recipe instanceof Gap ? recipe : await this.follow(`${place} ${index}`, recipe));
    }
    return results;
  }

  private async follow(place: string, recipe: Recipe): Promise<Result> {
    const { project } = this;
    const work = { place, key: keyOf(project, recipe), run: (task: Task) => deployedBy(project, recipe, task) };
    const result = await project.cached(SOURCES).resultOf(work, this.asker);
    if (!result) throw new Pending();
    return result;
  }
}
