/** From Applications and ApplicationSets to deliveries. */
import { getMapping, getString } from '../../core/model/access';
import { identityOf } from '../../core/model/identity';
import { memoize } from '../../core/model/memoize';
import type { Mapping } from '../../core/model/value';
import type { Applier, Ordered, Orders, Reach } from '../../workspace/delivery';
import type { Project } from '../../workspace/project';
import { Gap } from '../gap';
import { reachOfDirectory } from './directory';
import { mapTexts, UNKNOWN } from './generate/template';
import type { Installation } from './installation';
import { deploysSomething, sourcesOf } from './source';
import { applyModeOf, destinationNamespace, isNeverSynced, ownSyncOptions, syncOptionsOf, withTracking } from './sync';
import { viewFrom, type Recipe, type View } from './view';

/** The shortest text that is valid in any name, so that what is rendered with it is a lower bound. */
const STAND_IN = 'x';

export function applierOf(
  application: Mapping,
  installation: Installation,
  name = `Argo CD Application ${identityOf(application).name}`,
): Applier {
  const options = syncOptionsOf(application);
  return {
    name,
    variant: `argocd ${applyModeOf(options)}`,
    deploy({ value }) {
      const mode = applyModeOf(options, ownSyncOptions(value));
      return {
        apply: [mode],
        isLeftOut: isNeverSynced(value),
        source: mode === applyModeOf(options) ? `the ${name}` : `its own sync option, under the ${name}`,
        namespace: destinationNamespace(application),
        value: withTracking(value, application, installation),
      };
    },
  };
}

/** One source of one Application that is in the workspace. */
export interface Synced {
  readonly recipe: Recipe;
  readonly applier: Applier;
}

/** An outline counts where its template says literally what is deployed. */
export const syncedBy = memoize((view: View) =>
  memoize(async (owner: Mapping): Promise<Synced[]> => {
    const { applications, outlines } = await view.applicationsOf(owner);
    const synced: Synced[] = [];
    const isPlaced = (source: Mapping): boolean =>
      deploysSomething(source) && !['repoURL', 'path'].some((key) => getString(source, key)?.includes(UNKNOWN));
    const add = async (written: Mapping, gap?: Gap): Promise<void> => {
      const filled = (value: Mapping): Mapping =>
        (gap && getMapping(mapTexts(value, (text) => text.replaceAll(UNKNOWN, STAND_IN)))) ?? value;
      const application = filled(written);
      const applier = applierOf(
        application,
        view.installation,
        gap && `Argo CD ApplicationSet ${identityOf(owner).name}`,
      );
      for (const source of sourcesOf(written).filter(isPlaced)) {
        const recipe = await view.recipeFor(application, filled(source));
        if (!(recipe instanceof Gap))
          synced.push({ applier, recipe: gap && filled(source) !== source ? { ...recipe, doubt: gap } : recipe });
      }
    };
    for (const application of applications) await add(application);
    for (const { application, gap } of outlines) await add(application, gap);
    return synced;
  }),
);

async function reachOf(project: Project, recipe: Recipe): Promise<Reach> {
  const { type, folder, inputs } = recipe;
  if (type === 'Directory') return reachOfDirectory(project, recipe);
  // What a plugin reads is not known, but it is handed this folder.
  return inputs ? project.reachOf(inputs) : { paths: [folder], covers: () => true };
}

const orderOf = memoize((project: Project) =>
  memoize(
    async ({ recipe, applier }: Synced): Promise<Ordered> => ({
      inputs: recipe.inputs,
      doubt: recipe.doubt,
      applier,
      reach: await reachOf(project, recipe),
    }),
  ),
);

/** What cannot be followed is said by the forecast. */
export async function ordersOf(project: Project, owner: Mapping, file: string): Promise<Orders> {
  const synced = await syncedBy(viewFrom(project, file))(owner);
  return { deliveries: await Promise.all(synced.map(orderOf(project))), gaps: [] };
}
