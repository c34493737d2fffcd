/** A chart's fixes, as the light bulb and the command line get them. */
import { dirname } from 'node:path';
import { formatBytes, formatCount } from '../../core/text/format';
import { Declined } from '../../fixes/outcome';
import { InputError } from '../../host/errors';
import type { Proposal, Site } from '../../workspace/fix/project-fix';
import { RenderError } from '../rendering';
import { largestRendering } from './attempts';
import { changesOnDisk } from './changes';
import { fitChart } from './fit';
import type { ChartRelease } from './model/release';
import { refusedMoves, type RemedyName } from './model/remedies';
import { savedChart } from './open-file';
import { fitSavingOf, releaseOf, remediesOf } from './release';
import type { RenderedChart } from './render';

const IN_A_FEW_WORDS: Readonly<Record<RemedyName, string>> = {
  helmignore: 'no longer packaged',
  'extract-in-chart': 'no loss',
  'move-to-subchart': 'installed as before',
  'move-to-crds': 'no longer upgraded',
};

/** Throws an `InputError` where the user has asked, and it cannot be rendered. */
async function chartAt({ project, file, asked }: Site): Promise<RenderedChart | undefined> {
  if (!asked) return (await savedChart(project, dirname(file))).rendered;
  return largestRendering(project, dirname(file)).catch((error: unknown) => {
    throw error instanceof RenderError ? new InputError(error.message) : error;
  });
}

function figuresOf({ limit, level }: ChartRelease, bytes: number): Pick<Proposal, 'before' | 'saving' | 'fits'> {
  return {
    before: { limit, level, certainty: 'estimate' },
    saving: { bytes, isEstimate: true },
    fits: limit.used - bytes <= limit.bytes,
  };
}

/** They change files that are not on the screen, so each has a consequence to agree to. */
export async function remedyProposals(site: Site, name: RemedyName): Promise<Proposal[]> {
  const rendered = await chartAt(site);
  if (!rendered) return [];
  const release = await releaseOf(site.project, rendered);
  const remedies = (await remediesOf(rendered)).filter((remedy) => remedy.name === name);
  const refusals = refusedMoves(rendered).filter((refusal) => refusal.name === name);
  return [
    ...remedies.map(({ title, savedBytes, changes, consequence, ignored }): Proposal => {
      const sizes = `about ${formatBytes(release.secretBytes - savedBytes)}, from ${formatCount(release.secretBytes)}`;
      return {
        title,
        variant: ignored?.[0],
        cost: IN_A_FEW_WORDS[name],
        ...figuresOf(release, savedBytes),
        plan: () => ({
          changes: changesOnDisk(site.project, rendered, changes),
          summary: [`${title}: a release of ${release.name} is now ${sizes}.`],
          consequence,
        }),
      };
    }),
    ...refusals.map(({ title, reason }) => ({
      title,
      cost: '',
      disabled: reason,
      plan: (): never => {
        throw new Declined(reason);
      },
    })),
  ];
}

/** How far it must go is found only when it is asked for. */
export async function fitProposals(site: Site): Promise<Proposal[]> {
  const rendered = await chartAt(site);
  const release = rendered && (await releaseOf(site.project, rendered));
  const saving = release && (await fitSavingOf(rendered, release));
  if (!release || (!saving && release.outcome === 'ok')) return [];
  return [
    {
      title: "Fit the chart's CRDs",
      cost: 'shortens descriptions',
      ...(saving && figuresOf(release, saving.savedBytes)),
      disabled: saving || site.asked ? undefined : 'The release stores no CRD with descriptions to shorten.',
      async plan() {
        const { changes, summary } = await fitChart(site.project, dirname(site.file));
        return { changes, summary: [summary], consequence: site.range && summary };
      },
    },
  ];
}
