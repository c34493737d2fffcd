/** The object's own fixes at a cursor, each with what it saves. */
import { fieldAt, type Field } from '../../core/measure/fields';
import { get } from '../../core/model/access';
import { formatPath, type Path } from '../../core/model/path';
import { elementOf } from '../../core/model/schema';
import type { Mapping } from '../../core/model/value';
import type { Range } from '../../core/text/location';
import { pathAt } from '../../core/yaml/navigate';
import type { ManifestObject } from '../../core/yaml/objects';
import { OBJECT_FIXES } from '../../fixes/all';
import { bytesIn, type Unit } from '../../fixes/apply';
import type { Aim } from '../../fixes/fit/target';
import {
  answers,
  TOO_LARGE,
  type FixDeclaration,
  type ObjectFix,
  type Situation,
  type Suggestion,
} from '../../fixes/fix';
import { Declined } from '../../fixes/outcome';
import type { FixSettings } from '../../fixes/settings';
import type { Report } from '../../rules/judge';
import { isManifestObject } from '../../sources/manifests/read';
import type { ProjectCache } from '../project';
import { aimOf } from './fix-objects';
import { recordedFixes } from './reach';
import type { Proposal, Site } from './project-fix';
import type { Candidate } from './rank';
import { endsTightness, isTight, sharesLines } from './sites';
import { sourceOf, type Source } from './source';

/** A smaller saving is not worth an entry. */
const LEAST_SAVING = 256;

type Trial = Pick<Proposal, 'saving' | 'fits' | 'disabled'> | undefined;

/** An editor asks again at every move of the cursor. */
const TRIALS: ProjectCache<WeakMap<Report, Map<string, Trial>>> = { lifetime: 'project', create: () => new WeakMap() };

export function unitOf({ meter }: Report): Unit {
  return { mode: meter.mode, limit: meter.limit.name };
}

/** Others in its file may be broken. */
export function objectAt({ manifest }: Source, range: Range): ManifestObject | undefined {
  return manifest.objects.find(({ origin, stale }) => !stale && sharesLines(origin.extent.range, range));
}

/** The field at `path`, or for a plain one the field that holds it. */
function holderAt(object: Mapping, path: Path): Field {
  const field = fieldAt(object, path);
  return field.schema && field.names.length > 1 && !get(elementOf(field.schema).schema, 'properties')
    ? fieldAt(object, field.path.slice(0, -1))
    : field;
}

/** Undefined where it saves too little. */
function tryOut(fix: ObjectFix, suggestion: Suggestion, object: Mapping, aim: Aim, report: Report): Trial {
  const { field = '', effect, disabled } = suggestion;
  if (disabled !== undefined) return { disabled };
  if (effect !== undefined || !fix.change) return { fits: true };
  try {
    const { value } = fix.change(object, { field, settings: {}, aim });
    const plan = { aim, unit: unitOf(report) };
    const bytes = bytesIn(object, plan) - bytesIn(value, plan);
    if (value === object || (fix.answers === TOO_LARGE && bytes < LEAST_SAVING)) return undefined;
    if (fix.answers !== TOO_LARGE) return { fits: true, saving: bytes > 0 ? { bytes } : undefined };
    return { saving: { bytes }, fits: endsTightness(report, value) };
  } catch (error) {
    if (error instanceof Declined) return { disabled: error.message };
    throw error;
  }
}

function suggestionsOf(fix: ObjectFix, situation: Situation): readonly Suggestion[] {
  try {
    return fix.suggest(situation);
  } catch (error) {
    if (error instanceof Declined) return [];
    throw error;
  }
}

function recordedCandidate(recorded: FixSettings, file: string, range: Range): Candidate {
  const fix: FixDeclaration = { name: 'recorded', isFit: recorded.fit, answers: TOO_LARGE, loss: 'text' };
  const title = recorded.fit ? 'Fit as recorded in .kubefit.yaml' : 'Apply the fixes recorded in .kubefit.yaml';
  return { fix, title, cost: '', choice: { file, range, of: 'recorded' } };
}

/** A recorded fit stands in for a new one. */
function withRecorded(candidates: Candidate[], recorded: FixSettings, file: string, range: Range): Candidate[] {
  const fit = recorded.fit ? candidates.find(({ fix }) => fix.isFit) : undefined;
  const again = { ...recordedCandidate(recorded, file, range), fits: fit?.fits, effect: fit?.effect };
  return fit?.disabled === undefined ? [again, ...candidates.filter((each) => each !== fit)] : candidates;
}

export function objectCandidates(site: Site, range: Range): Candidate[] {
  const { project, file, report } = site;
  if (!report || report.forecast || !isManifestObject(report.object)) return [];
  const source = sourceOf(project, file, project.files.yaml(file));
  const object = objectAt(source, range);
  if (!object) return [];
  const { yaml, masked } = source;
  const lineEnd = source.written.offsetAt({ line: range.start.line, character: Infinity });
  const field = holderAt(object.value, pathAt(object.placed, lineEnd - object.document.start).path);
  const aim = aimOf(project, file, object);
  const written = { yaml, document: object.document, keepOut: masked?.keepOut };
  const trials = project.cached(TRIALS).get(report) ?? new Map<string, Trial>();
  project.cached(TRIALS).set(report, trials);

  const candidates = OBJECT_FIXES.filter(({ copiesText }) => !(masked && copiesText)).flatMap((fix) => {
    const isNeeded =
      fix.answers === TOO_LARGE ? isTight(report) : report.findings.some(({ code }) => answers(fix, code));
    return suggestionsOf(fix, { object: object.value, written, field, aim, isNeeded }).flatMap((suggestion) => {
      if (!trials.has(suggestion.title))
        trials.set(suggestion.title, tryOut(fix, suggestion, object.value, aim, report));
      const trial = trials.get(suggestion.title);
      const choice = { file, range, of: 'object', name: fix.name, variant: suggestion.field } as const;
      const isForCursor = suggestion.field === formatPath(field.names);
      return trial ? { ...suggestion, ...trial, fix, choice, isForCursor } : [];
    });
  });
  const recorded = isTight(report) && recordedFixes(project, file, object.value);
  return recorded ? withRecorded(candidates, recorded, file, range) : candidates;
}
