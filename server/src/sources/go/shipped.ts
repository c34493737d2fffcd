/** Where the build changes a CRD after controller-gen, it is the file that it ships that a cluster gets. */
import { basename } from 'node:path';
import { labelOf } from '../../core/model/identity';
import type { SourceObject } from '../../core/model/source';
import type { Mapping } from '../../core/model/value';
import { formatBytes } from '../../core/text/format';
import { ANNOTATION_DOUBLING } from '../../rules/annotation-doubling';
import type { Finding } from '../../rules/finding';
import type { Report } from '../../rules/judge';
import type { Machine } from './machine';
import type { GoObject } from './model/object';
import { hasSameSpec } from './model/rules';

export interface Changed {
  /** The program that changes it. */
  readonly program: string;
  readonly shipped: SourceObject;
}

/** Undefined where no later step is seen, or the shipped CRD shows that none changes `value`. */
export function changedLater(machine: Machine, { crd }: GoObject, value: Mapping): Changed | undefined {
  const { generatedFile, recipe } = crd;
  const copyIn = (file: string): SourceObject | undefined =>
    machine.readObjects(file).find((object) => labelOf(object.value) === labelOf(value));
  // Beside the generator's own file, a filtered copy of it, as for a chart, is only one more copy.
  const steps = (recipe.invocation?.laterSteps ?? []).filter(({ isInPlace }) => isInPlace || !generatedFile);
  for (const { program, files } of steps.toReversed()) {
    const shipped = files.map(copyIn).find(Boolean);
    if (shipped) return hasSameSpec(value, shipped.value) ? undefined : { program, shipped };
  }
  // One that names only other files leaves this CRD alone.
  const step = steps.find(({ files, isInPlace }) => isInPlace && files.every((file) => file.includes('*')));
  const shipped = generatedFile === undefined ? undefined : copyIn(generatedFile);
  return step && shipped && !hasSameSpec(value, shipped.value) ? { program: step.program, shipped } : undefined;
}

export function asBeforeStep(object: GoObject, { program, shipped }: Changed): GoObject {
  const result = ` ${basename(shipped.origin.extent.file)} has the result, ${formatBytes(shipped.value.bytes)}, and decides.`;
  const caveat = `This is the CRD before the build changes it with ${program}.${result}`;
  return {
    ...object,
    certainty: object.certainty === 'exact' ? 'estimate' : object.certainty,
    caveat: [caveat, object.caveat].filter(Boolean).join(' '),
  };
}

/** What the model is over, and the shipped CRD is not, fails nothing. Nor is the model ever stored. */
export function decidedBy(shipped: Report, model: Report): Report {
  const stands = new Set(shipped.findings.map(({ code }) => code));
  const aboutTypes = model.findings.filter(({ code }) => code !== ANNOTATION_DOUBLING);
  const findings = aboutTypes.map((each): Finding => {
    if (each.code.type === 'unmeasured' || each.code.type === 'advice') return each;
    const message = `${model.object.caveat} Without that step: ${each.message}`;
    return { ...each, message, severity: stands.has(each.code) ? each.severity : 'info' };
  });
  return { ...model, findings, meter: { ...model.meter, level: shipped.meter.level } };
}
