import { basename } from 'node:path';
import { FIX_STEP, fixStepChanges } from '../../../deployers/makefile/fix-step';
import { COMPACTIFY_NOT_APPLIED } from '../codes';
import { proposalsForField, proposalsForVersion, type Proposal } from '../model/edits/proposals';
import type { SourceFile } from '../model/modules/source-file';
import { locateIn } from '../model/modules/package';
import { objectOf } from '../model/object';
import { weightsOf } from '../model/weights';
import { memoize } from '../../../core/model/memoize';
import { nameOfObject } from '../../../rules/wording';
import { QUALIFIERS } from '../../../rules/certainty';
import { applyEdits } from '../../../core/text/edit';
import { formatBytes } from '../../../core/text/format';
import type { Range } from '../../../core/text/location';
import { fixedValue } from '../reports';
import { sessionOf } from '../session';
import type { Project } from '../../../workspace/project';
import type { Action, FileChange, Snapshot } from '../../../workspace/editor/hooks';
import { fieldsOf, goReports, isHeavy, touches, type GoReport, type Use } from './fields';

const SIZE_CODES = [
  'annotation-too-long',
  'request-too-large',
  'storage-too-large',
  'never-established',
  'near-limit',
  'over-budget',
];
const MOST_FIELDS = 2;

/** Measured on the model of the edited text. Undefined where nothing is saved. */
function savingOf(
  project: Project,
  { object }: GoReport,
  file: SourceFile,
  { edits, kind }: Proposal,
): string | undefined {
  const changed = sessionOf(project).tryOut(object.crd, file.path, applyEdits(file.text, edits));
  const choice = { skipsFit: true, followsMarkers: kind === 'compactify' || object.crd.recipe.hasFixStep };
  const saved = changed
    ? fixedValue(project, object, choice).bytes - fixedValue(project, objectOf(changed), choice).bytes
    : 0;
  return saved > 0 ? `saves ${QUALIFIERS[object.certainty]}${formatBytes(saved)}` : undefined;
}

/** The edits were worked out on `file`, which may be another than the document. */
function changeOf(project: Project, file: SourceFile, { edits }: Proposal): FileChange {
  if (project.files.read(file.path) !== file.text)
    throw new Error(`${basename(file.path)} has changed since this fix was offered.`);
  return { file: file.path, edits };
}

function stepChange(project: Project, { object }: GoReport): FileChange | undefined {
  const { makefile, hasFixStep } = object.crd.recipe;
  return makefile && !hasFixStep ? fixStepChanges(project, makefile)[0] : undefined;
}

function actionsFor(project: Project, report: GoReport, file: SourceFile, proposal: Proposal, where = ''): Action[] {
  const saving = proposal.objection === undefined ? savingOf(project, report, file, proposal) : undefined;
  if (!saving) return [];
  const { action, kind, loss } = proposal;
  const offer = (title: string, more: () => FileChange | undefined = () => undefined): Action => ({
    title,
    kind: 'quickfix',
    codes: SIZE_CODES,
    resolve: () => ({ changes: [changeOf(project, file, proposal), more()].filter((change) => change !== undefined) }),
  });
  if (kind !== 'compactify') return [offer(`${action} (${saving}${where}; ${loss})`)];
  if (report.object.crd.recipe.hasFixStep)
    return [offer(`${action} (${saving}${where} when \`kubefit fix\` runs; ${loss})`)];
  return [
    ...(stepChange(project, report)
      ? [
          offer(`${action}, and add \`${FIX_STEP}\` to the Makefile (${saving}${where}; ${loss})`, () =>
            stepChange(project, report),
          ),
        ]
      : []),
    offer(
      `${action} (${saving}${where}, once \`${FIX_STEP}\` runs after controller-gen, which ignores the marker; ${loss})`,
    ),
  ];
}

/** `name` replaces "this field", for an action that is offered away from it. */
function fieldActions(project: Project, uses: readonly Use[], name?: string): Action[] {
  const [{ report, field }] = uses as [Use];
  const proposals = proposalsForField(
    uses.flatMap((use) => use.placements.map((placement) => ({ crd: use.report.object.crd, placement }))),
  );
  const named = (proposal: Proposal): Proposal =>
    name ? { ...proposal, action: proposal.action.replace('this field', name) } : proposal;
  return proposals
    .filter(({ kind }) => !name || kind === 'compactify')
    .flatMap((proposal) =>
      actionsFor(
        project,
        report,
        field.owner.file,
        named(proposal),
        uses.length > 1 ? ` in ${nameOfObject(report)}` : '',
      ),
    );
}

/** The heaviest fields that hold no heavier one of the user's own. */
function heaviestLeaves(report: GoReport): Use[] {
  const heavy = weightsOf(report.object)
    .map((weight) => ({ ...weight, report }))
    .filter(isHeavy);
  const pointerOf = ({ placements }: Use): string => `${placements[0]!.paths[0]!.join('/')}/`;
  return heavy
    .filter(
      (use) =>
        !heavy.some(
          (inner) =>
            inner !== use && 2 * inner.bytes > use.bytes / MOST_FIELDS && pointerOf(inner).startsWith(pointerOf(use)),
        ),
    )
    .slice(0, MOST_FIELDS);
}

function rootActions(project: Project, report: GoReport): Action[] {
  const ofVersions = report.object.crd.versions.flatMap((version) =>
    proposalsForVersion(version).flatMap((proposal) => actionsFor(project, report, version.type.file, proposal)),
  );
  const isTight = report.findings.some(({ code }) => SIZE_CODES.includes(code.name));
  return [
    ...(isTight ? heaviestLeaves(report) : []).flatMap((use) =>
      fieldActions(project, [use], use.field.declaration.name || 'the embedded type'),
    ),
    ...ofVersions,
  ];
}

function stepActions(project: Project, report: GoReport): Action[] {
  if (!stepChange(project, report)) return [];
  const [before, after] = [false, true].map(
    (followsMarkers) => fixedValue(project, report.object, { followsMarkers, skipsFit: true }).bytes,
  );
  const title = `Add \`${FIX_STEP}\` to the Makefile (saves ${QUALIFIERS[report.object.certainty]}${formatBytes(before! - after!)})`;
  return [
    {
      title,
      kind: 'quickfix',
      codes: [COMPACTIFY_NOT_APPLIED.name],
      isPreferred: true,
      resolve: () => ({ changes: [stepChange(project, report)].filter((change) => change !== undefined) }),
    },
  ];
}

/** An editor asks again at every move of the cursor, and each saving takes a model of its own. */
const offered = memoize<Snapshot, Map<object, Action[]>>(() => new Map());

export function actionsIn(snapshot: Snapshot, range: Range): Action[] {
  const { project, file } = snapshot;
  const once = (key: object, make: () => Action[]): Action[] =>
    offered(snapshot).get(key) ?? offered(snapshot).set(key, make()).get(key)!;
  const reports = goReports(snapshot).filter(({ object }) => !object.stale);
  const isHere = (location: { file: string; range: Range }): boolean =>
    location.file === file && touches(range, location.range.start.line, location.range.end.line);
  const field = fieldsOf(snapshot).find(
    (each) =>
      isHeavy(each.uses[0]) &&
      reports.includes(each.uses[0].report) &&
      touches(range, each.firstLine, each.range.end.line),
  );
  const unapplied = reports.find(({ findings }) =>
    findings.some(({ code, location }) => code === COMPACTIFY_NOT_APPLIED && isHere(location)),
  );
  const roots = reports.filter(({ object }) =>
    object.crd.versions.some(({ type }) =>
      isHere(locateIn(type, { start: type.declaration.leadStart, end: type.declaration.nameSpan.end })),
    ),
  );
  return [
    ...(unapplied ? stepActions(project, unapplied) : []),
    ...(field ? once(field, () => fieldActions(project, field.uses)) : []),
    ...roots.flatMap((report) => once(report, () => rootActions(project, report))),
  ];
}
