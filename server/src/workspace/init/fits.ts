/** The fits to record, and the Makefile edits that make them last. */
import { getItems, setIn } from '../../core/model/access';
import { groupBy } from '../../core/model/group-by';
import { isCrd, labelOf } from '../../core/model/identity';
import { fromPlain } from '../../core/model/plain';
import type { Mapping } from '../../core/model/value';
import { formatList } from '../../core/text/format';
import { byFile, type FileEdits } from '../../deployers/makefile/edits';
import { FIX_STEP, FixStep } from '../../deployers/makefile/fix-step';
import { makefilesFor, type KnownMakefile } from '../../deployers/makefile/makefiles';
import { needsAndCanFit } from '../../fixes/fit/fit';
import { targetOf } from '../../fixes/fit/target';
import { withRecording } from '../../fixes/record';
import { isInside, relativePosix } from '../../host/files';
import type { Report } from '../../rules/judge';
import { nameOfObject } from '../../rules/wording';
import { isFromControllerGen, recordedFixes } from '../fix/fix-objects';
import type { Project } from '../project';
import { fileOf } from './modes';

export interface Fits {
  record(config: Mapping): Mapping;
  readonly changes: readonly FileEdits[];
  readonly notes: readonly string[];
}

const ALL_CRDS = 'CustomResourceDefinition/*';

function canBeFitted({ object, policy, meter }: Report): boolean {
  return (
    (meter.level === 'error' || policy.budget !== undefined) &&
    needsAndCanFit(object.value, targetOf(object.value, policy))
  );
}

function namesOf(reports: readonly Report[]): string {
  return formatList([...new Set(reports.map(nameOfObject))]);
}

function targetsOf({ lacking }: FixStep): string {
  return formatList([...new Set(lacking.map(({ rule }) => `"make ${rule.targets[0]}"`))]);
}

function isGenerated(report: Report): boolean {
  return isFromControllerGen(fileOf(report), report.object.value);
}

/** The CRDs that a Makefile writes; `areAll` unless one of its generators has none here yet. */
function generatedBy(
  { generatingLines }: KnownMakefile,
  reports: readonly Report[],
): { generated: Report[]; areAll: boolean } {
  const crds = reports.filter(({ object }) => isCrd(object.value));
  const ofLines = generatingLines.map(({ outputs }) =>
    crds.filter((report) => outputs.some((folder) => isInside(folder, fileOf(report)))),
  );
  const found = [...ofLines.flat(), ...crds.filter(({ object }) => object.source === 'go')];
  const generated = found.length > 0 ? found : crds.filter(isGenerated);
  return {
    generated,
    areAll: generated.length > 0 && (ofLines.length === 1 || ofLines.every((each) => each.length > 0)),
  };
}

/** Giving the descriptions back to the CRDs of the nearest Makefile, where it cuts them with `maxDescLen`. */
function restoration(
  project: Project,
  folder: string,
  inside: string,
  reports: readonly Report[],
): {
  known?: KnownMakefile;
  edits: ReturnType<FixStep['restoring']>['edits'];
  generated: Report[];
  areAll: boolean;
  notes: string[];
} {
  const [known] = makefilesFor(project, inside);
  const { edits = [], obstacle } = known ? new FixStep(known).restoring() : {};
  const cuts = known && `${relativePosix(folder, known.makefile.file)} cuts descriptions with maxDescLen.`;
  if (!known || edits.length === 0) {
    const notes = obstacle
      ? [`${cuts} That stays, since "make ${obstacle.targets[0]}" uses it where no fit could follow.`]
      : [];
    return { edits, generated: [], areAll: true, notes };
  }
  const note = `${cuts} Without it they all come back, and a fit shortens only what must go, Kubernetes' text before your own.`;
  return { known, edits, ...generatedBy(known, reports), notes: [note] };
}

function stepNotes(steps: readonly FixStep[]): string[] {
  const added = steps.filter(({ lacking }) => lacking.length > 0);
  const isCovered = added.length > 0 || steps.some(({ lines }) => lines.some(({ hasStep }) => hasStep));
  return [
    ...added.map(
      (step) => `${targetsOf(step)} will run "${FIX_STEP}" after the generator. Run that once, and commit the result.`,
    ),
    ...(isCovered
      ? []
      : [`No Makefile rule was seen to generate CRDs. Run "${FIX_STEP}" now, and after each run of your generator.`]),
    'In CI, "kubefit fix --check" fails where that step was skipped.',
  ];
}

/** `inside` is any path directly in `folder`. */
export function proposeFits(project: Project, folder: string, inside: string, reports: readonly Report[]): Fits {
  const restored = restoration(project, folder, inside, reports);
  const toFit = [...reports.filter(canBeFitted), ...restored.generated];
  const stuck = reports.filter((report) => report.meter.level === 'error' && !canBeFitted(report));
  const fixed = [...toFit, ...reports.filter(({ object }) => recordedFixes(project, inside, object.value))];
  const generators = fixed.flatMap(
    (report) => makefilesFor(project, fileOf(report)).find(({ generatingLines }) => generatingLines.length > 0) ?? [],
  );
  const steps = [...new Set([...(restored.known ? [restored.known] : []), ...generators])].map(
    (known) => new FixStep(known),
  );
  const recordOne = (config: Mapping, [first, ...copies]: readonly Report[]): Mapping => {
    if (!first) return config;
    // Descriptions are cut so that a plain `kubectl apply` works. It must go on working, whatever the project itself runs.
    const keepsClientSide =
      restored.generated.includes(first) &&
      first.sizes.modes['client-side'].outcome === 'ok' &&
      [first, ...copies].some(({ policy }) => !policy.apply.includes('client-side'));
    const { value } = first.object;
    const added = { fit: true, ...(keepsClientSide && { fitFor: ['client-side' as const] }) };
    return withRecording(config, { object: value, added, known: recordedFixes(project, inside, value) ?? {} });
  };
  return {
    record(config) {
      const all = fromPlain({ match: ALL_CRDS, fix: { fit: true } });
      const start = restored.areAll ? config : setIn(config, ['objects', getItems(config, 'objects').length], all);
      return [...groupBy(toFit, ({ object }) => labelOf(object.value)).values()].reduce(recordOne, start);
    },
    changes: byFile([...restored.edits, ...steps.flatMap((step) => step.edits())]),
    notes: [
      ...restored.notes,
      ...(toFit.length > 0 ? [`To be fitted: ${namesOf(toFit)}.`] : []),
      ...(restored.known || fixed.length > 0 ? stepNotes(steps) : []),
      ...(stuck.length > 0
        ? [`Too large even without descriptions: ${namesOf(stuck)}. "kubefit fix --fit --check" says what would work.`]
        : []),
    ],
  };
}
