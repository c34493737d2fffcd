/** What a repository is missing, for its objects to fit and to stay that way. */
import { join } from 'node:path';
import { needsAndCanFit } from '../../fixes/fit/fit';
import { targetOf } from '../../fixes/fit/target';
import { FIX_STEP, addFixStep, hasFixStep, restoreDescriptions } from '../../deployers/makefile/fix-step';
import { withRecording } from '../../fixes/record';
import { child, getItems, setIn, withFields } from '../../core/model/access';
import { labelOf } from '../../core/model/identity';
import { fromPlain } from '../../core/model/plain';
import type { Mapping } from '../../core/model/value';
import type { Report } from '../../rules/judge';
import { nameOfObject } from '../../rules/wording';
import type { TextEdit } from '../../core/text/edit';
import { formatList } from '../../core/text/format';
import { editConfig } from '../../settings/edit';
import { isFromControllerGen, recordedFixes } from '../fix/fix-objects';
import type { Project } from '../project';
import { relativePosix } from '../../host/files';

export interface Proposal {
  readonly changes: readonly { readonly file: string; readonly edits: readonly TextEdit[] }[];
  /** Why, and what is left for the user. */
  readonly notes: readonly string[];
}

const ALL_CRDS = 'CustomResourceDefinition/*';

function distinct(reports: readonly Report[]): Report[] {
  return [...new Map(reports.map((report) => [labelOf(report.object.value), report])).values()];
}

function namesOf(reports: readonly Report[]): string {
  return formatList(reports.map(nameOfObject));
}

function canBeFitted({ object, policy }: Report): boolean {
  return needsAndCanFit(object.value, targetOf(object.value, policy));
}

/** The apply mode is written down where the flag gives it, or nothing else does. */
function withApplyMode(project: Project, config: Mapping, reports: readonly Report[]): Mapping {
  const isStated =
    child(config, 'apply') !== undefined || reports.some(({ policy }) => policy.applySource.includes('Makefile'));
  const modes = project.options.apply ?? (isStated ? undefined : ['client-side']);
  return modes ? withFields(config, { apply: fromPlain(modes.length === 1 ? modes[0]! : modes) }) : config;
}

/** `reports` are of the objects under `folder`. */
export function propose(project: Project, folder: string, reports: readonly Report[]): Proposal {
  const inside = join(folder, 'Makefile');
  const [makefile] = project.configs.makefilesFor(inside);
  const makefileText = makefile === undefined ? '' : project.files.read(makefile);
  const restoring = restoreDescriptions(makefileText);
  const restores = restoring.length > 0;
  const generated = reports.filter(({ object }) => isFromControllerGen(object.origin.extent.file, object.value));
  const toFit = distinct([...reports.filter(canBeFitted), ...(restores ? generated : [])]);
  const fitsAll = restores && generated.length === 0;
  const stuck = distinct(reports.filter((report) => report.meter.level === 'error' && !canBeFitted(report)));

  const config = editConfig(project, inside, (settings) => {
    const base = withApplyMode(project, settings, reports);
    const start = fitsAll
      ? setIn(base, ['objects', getItems(base, 'objects').length], fromPlain({ match: ALL_CRDS, fix: { fit: true } }))
      : base;
    return toFit.reduce(
      (result, { object }) =>
        withRecording(result, {
          object: object.value,
          added: { fit: true },
          known: recordedFixes(project, inside, object.value) ?? {},
        }),
      start,
    );
  });
  const needsStep =
    restores || toFit.length > 0 || reports.some(({ object }) => recordedFixes(project, inside, object.value));
  const step = needsStep ? addFixStep(makefileText) : undefined;
  const modes = new Set(reports.map(({ policy }) => `${policy.apply.join(', ')} (from ${policy.applySource})`));
  const notes = [
    modes.size > 0 && `Apply mode: ${formatList([...modes])}.`,
    restores &&
      `${relativePosix(folder, makefile ?? inside)} cuts descriptions with maxDescLen. Without it they all come back, and a fit shortens only what must go, Kubernetes' text before your own.`,
    toFit.length > 0 && `To be fitted: ${namesOf(toFit)}.`,
    step &&
      `"make ${step.target}" will run "${FIX_STEP}" after the generator, so kubefit must be on the PATH. Run it once, and commit the result.`,
    needsStep &&
      !step &&
      !hasFixStep(makefileText) &&
      `No Makefile rule was seen to generate CRDs. Run "${FIX_STEP}" now, and after each run of your generator.`,
    needsStep && 'In CI, "kubefit fix --check" fails where that step was skipped.',
    stuck.length > 0 &&
      `Too large even without descriptions: ${namesOf(stuck)}. "kubefit fix --fit --check" says what would work.`,
  ];
  const makefileEdits = [...restoring, ...(step ? [step.edit] : [])];
  return {
    changes: [config, { file: makefile ?? inside, edits: makefileEdits }].filter(({ edits }) => edits.length > 0),
    notes: notes.filter((note) => typeof note === 'string'),
  };
}
