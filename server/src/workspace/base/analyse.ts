/** The same check, on a copy of an earlier commit. */
import { cpSync, mkdirSync, readdirSync } from 'node:fs';
import { dirname, join, relative } from 'node:path';
import { finding } from '../../rules/finding';
import { INVALID_CONFIG } from '../../rules/invalid-config';
import { withPathsChanged } from '../../settings/declare';
import { ConfigError } from '../../settings/read';
import { NOTHING, type Analysis } from '../../rules/analysis';
import { analysePaths } from '../analyse';
import { InputError } from '../../host/errors';
import { isInside, statOf } from '../../host/files';
import { withScratch } from '../../host/scratch';
import { Project } from '../project';
import { Task } from '../../host/task';
import { findCommit, writeCommit } from './git';

export interface Base {
  readonly ref: string;
  readonly commit: string;
  readonly analysis: Analysis;
  /** From a path in `analysis` to that of the same file in the work tree. */
  inWorkTree(path: string): string;
}

/** Packaged dependencies are seldom committed, and the base cannot be rendered without them. */
function lendDependencies(chart: string, copy: string): void {
  const archivesIn = (folder: string): string[] =>
    statOf(join(folder, 'charts'))?.isDirectory()
      ? readdirSync(join(folder, 'charts')).filter((name) => name.endsWith('.tgz'))
      : [];
  if (!statOf(join(copy, 'Chart.yaml')) || archivesIn(copy).length > 0) return;
  for (const name of archivesIn(chart))
    cpSync(join(chart, 'charts', name), join(copy, 'charts', name), { dereference: true });
}

/** `now` is the analysis of the work tree. Throws an `InputError`. */
export async function analyseBase(
  project: Project,
  roots: readonly string[],
  ref: string,
  now: Analysis,
): Promise<Base> {
  const [first] = roots;
  const { top, commit } = await findCommit(statOf(first!)?.isDirectory() ? first! : dirname(first!), ref);
  const outside = roots.find((root) => !isInside(top, root));
  if (outside !== undefined)
    throw new InputError(`--base compares within one repository, and ${outside} is outside ${top}.`);
  return withScratch(async ({ path: copy }) => {
    await writeCommit(top, commit, copy);
    // Searches for Makefiles, charts and ignore files stop at the top of a repository.
    mkdirSync(join(copy, '.git'));
    const inCopy = (path: string): string => join(copy, relative(top, path));
    const asItWas = (path: string): string => (isInside(top, path) && statOf(inCopy(path)) ? inCopy(path) : path);
    const inWorkTree = (path: string): string => (isInside(copy, path) ? join(top, relative(copy, path)) : path);
    for (const { chart } of now.releases) if (isInside(top, chart)) lendDependencies(chart, inCopy(chart));
    const { options, features } = project;
    const earlier = new Project(
      {
        ...options,
        folders: [copy],
        config: options.config && asItWas(options.config),
        flags: withPathsChanged(features, options.flags, asItWas),
      },
      features,
    );
    const present = roots.map(inCopy).filter((root) => statOf(root));
    try {
      return {
        ref,
        commit,
        inWorkTree,
        analysis: present.length > 0 ? await analysePaths(earlier, present, new Task()) : NOTHING,
      };
    } catch (error) {
      if (!(error instanceof ConfigError)) throw error;
      // The change under review may be the one that mends it.
      const refusal = finding(INVALID_CONFIG, { message: error.message, location: error.location });
      return { ref, commit, inWorkTree, analysis: { ...NOTHING, findings: [refusal] } };
    }
  });
}
