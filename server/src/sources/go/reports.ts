/** From a CRD of Go types to its report. */
import { applyFixes } from '../../fixes/apply';
import type { Deployment } from '../../workspace/delivery';
import { compactifyPaths } from './model/placements';
import { objectOf, type GoObject } from './model/object';
import { generatorErrors, hasSameSpec, outOfDate, unappliedMarkers } from './model/rules';
import type { GoCrd } from './model/workspace';
import type { Mapping } from '../../core/model/value';
import type { Finding } from '../../rules/finding';
import { type Report } from '../../rules/judge';
import { decidedBy } from '../../rules/overruled';
import { startOfFile, type Location } from '../../core/text/location';
import type { Project } from '../../workspace/project';
import type { SourceObject } from '../../core/model/source';
import type { GoSession } from './session';
import { asBeforeStep, changedLater } from './shipped';
import { FIX_SETTING } from '../../fixes/settings';

/** It is the generated file that gets applied, so what the project says of that file holds for its model. */
function deploymentOf(project: Project, object: GoObject, shippedFile?: string): Deployment | undefined {
  const file = shippedFile ?? object.crd.generatedFile ?? object.crd.plannedFile;
  if (!file) return undefined;
  const generated = { ...object, origin: { ...object.origin, extent: startOfFile(file) } };
  const deployment = project.deploymentOf(generated);
  const stated = project.statedModeOf(generated, deployment);
  return stated && { ...deployment, apply: stated.apply, source: stated.source };
}

export interface FixChoice {
  /** By default, only where the build runs `kubefit fix`. */
  readonly followsMarkers?: boolean;
  /** A fit takes up whatever room is made, and so hides a saving. */
  readonly skipsFit?: boolean;
}

/** The CRD after the fixes that `.kubefit.yaml` and the markers ask for. */
export function fixedValue(
  project: Project,
  object: GoObject,
  { followsMarkers = object.crd.recipe.hasFixStep, skipsFit = false }: FixChoice = {},
): Mapping {
  const { crd } = object;
  const recorded = project.setting(FIX_SETTING, object.origin.extent.file, crd.value);
  const marked = followsMarkers ? compactifyPaths(crd) : [];
  if (!recorded && marked.length === 0) return crd.value;
  const aim = project.policyFor(object, { deployment: deploymentOf(project, object) });
  return applyFixes(crd.value, { settings: { ...recorded, fit: recorded?.fit && !skipsFit }, aim, marked }).value;
}

/** Nothing unless the model is exact. `kubefit fix` may also have been run by hand. */
export function outOfDateFindings(
  project: Project,
  object: GoObject,
  file: string,
  generated: Mapping,
  location: Location,
): Finding[] {
  if (object.certainty !== 'exact' || object.stale) return [];
  const model = fixedValue(project, object);
  const isCurrent =
    hasSameSpec(model, generated) || hasSameSpec(fixedValue(project, object, { followsMarkers: true }), generated);
  return isCurrent ? [] : [outOfDate(model, generated, file, location)];
}

/** The CRD with the project's fixes, and the shipped one where a later step of the build makes that differ. */
export function modelOf(
  { project, machine }: GoSession,
  crd: GoCrd,
  file?: string,
): { object: GoObject; shipped?: SourceObject } {
  const written = objectOf(crd, file);
  const object = { ...written, value: fixedValue(project, written) };
  const changed = changedLater(machine, object, object.value);
  return changed ? { object: asBeforeStep(object, changed), shipped: changed.shipped } : { object };
}

/** `file` is the open document, where there is one. */
export function reportOn(session: GoSession, crd: GoCrd, file?: string): Report {
  const { project, machine } = session;
  const { object, shipped } = modelOf(session, crd, file);
  const ofModel = project.judge(object, { deployment: deploymentOf(project, object, shipped?.origin.extent.file) });
  const report = shipped
    ? decidedBy({ report: project.judge(shipped), explanation: object.caveat ?? '' }, ofModel)
    : ofModel;
  const { generatedFile } = crd;
  const generated = generatedFile && machine.readObject(generatedFile);
  const outdated = generated
    ? outOfDateFindings(project, object, generatedFile, generated, object.origin.headline)
    : [];
  const own = [...generatorErrors(object), ...unappliedMarkers(object), ...outdated];
  return { ...report, findings: [...report.findings, ...own] };
}
