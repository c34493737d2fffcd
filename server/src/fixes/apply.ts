/** The fixes that were asked for, applied to one object in the order that loses least. */
import type { FitRecord, FixSettings } from './settings';
import { getMapping } from '../core/model/access';
import { isCrd, labelOf } from '../core/model/identity';
import { formatPath, type Path } from '../core/model/path';
import type { Mapping, Value } from '../core/model/value';
import { formatBytes, formatList } from '../core/text/format';
import { compactify, compactifyEmbedded } from './compactify';
import { schemaPathsOf } from './field';
import { fit } from './fit/fit';
import { targetOf, type Aim, type Target } from './fit/target';
import { compactifyData, isConfigMap } from './json-data';
import { Declined, NotFound } from './outcome';
import { resolveRefs } from './refs';
import { makeSchemaless } from './schemaless';
import { serverFieldsIn, stripServerFields } from './server-fields';
import { shareVersions, storedBytesSaved } from './versions';

export interface FixPlan {
  readonly settings: FixSettings;
  /** What `fit` aims at: the limits of some apply modes, or any other target. */
  readonly aim: Aim | Target;
  /** Schemas to compactify besides those in `settings`, by their paths in the CRD: the fields with a Go marker. */
  readonly marked?: readonly Path[];
}

export interface FixedObject {
  /** With every fix that could be made. */
  readonly value: Mapping;
  /** For each that changed something: what it did, saved and lost. */
  readonly summaries: readonly string[];
  /** Those that could not be made, each with its reason. */
  readonly declined: readonly Declined[];
  readonly record?: FitRecord;
  /** The definitions that replaced a `$ref`, with their names. */
  readonly definitions?: ReadonlyMap<Value, string>;
}

class Run implements FixedObject {
  readonly summaries: string[] = [];
  readonly declined: Declined[] = [];
  record?: FitRecord;
  definitions?: ReadonlyMap<Value, string>;

  constructor(public value: Mapping) {}

  /** `describe` gets the saving in words. */
  step(change: (value: Mapping) => Mapping, describe: (saving: string, before: Mapping) => string): void {
    const before = this.value;
    try {
      this.value = change(before);
    } catch (error) {
      if (!(error instanceof Declined)) throw error;
      this.declined.push(error);
    }
    const saved = before.bytes - this.value.bytes;
    if (this.value !== before)
      this.summaries.push(describe(saved < 0 ? `adds ${formatBytes(-saved)}` : `saves ${formatBytes(saved)}`, before));
  }

  pathsOf(field: string): Path[] {
    if (!isCrd(this.value))
      throw new NotFound(`${labelOf(this.value)} is not a CRD, so it has no schema for ${field}.`, field);
    return schemaPathsOf(this.value, field);
  }

  compactifyField(field: string): void {
    if (!isConfigMap(this.value))
      return this.step(
        (value) => compactify(value, this.pathsOf(field)),
        (saving) => `Compactified ${field}: ${saving}; the fields below it lose their descriptions.`,
      );
    this.step(
      (value) => compactifyData(value, field),
      (saving) => `Compactified ${field}: ${saving}; only white space between JSON tokens is lost.`,
    );
  }

  resolveRefs(): void {
    const change = (value: Mapping): Mapping => {
      const resolved = resolveRefs(value);
      this.definitions = resolved.names;
      return resolved.value;
    };
    this.step(change, (saving) => `Put each definition in the place of its $ref: ${saving}; nothing is lost.`);
  }

  fit({ settings, aim }: FixPlan): void {
    const target = 'excess' in aim ? aim : targetOf(this.value, aim);
    const before = this.value;
    let summary = '';
    const change = (value: Mapping): Mapping => {
      const fitted = fit(value, target, settings.fitted);
      ({ summary, record: this.record } = fitted);
      return fitted.value;
    };
    this.step(change, (saving) => `Fitted to ${target.name}: ${saving}. ${summary}`);
    if (this.value === before && summary !== '') this.summaries.push(summary);
  }
}

function run(object: Mapping, plan: FixPlan): FixedObject {
  const { settings, marked = [] } = plan;
  const fixed = new Run(object);
  // Fields inside a schemaless one are gone, on this run or since the last.
  const outsideSchemaless = (fields: readonly string[] = []): string[] =>
    fields.filter((field) => !settings.schemaless?.some((outer) => field.startsWith(`${outer}.`)));
  const markedPaths = marked.filter((path) => getMapping(object, ...path));
  if (markedPaths.length > 0)
    fixed.step(
      (value) => compactify(value, markedPaths),
      (saving) => `Compactified the fields with a Go marker: ${saving}; the fields below them lose their descriptions.`,
    );
  if (settings.stripServerFields)
    fixed.step(
      stripServerFields,
      (saving, before) =>
        `Removed ${formatList(serverFieldsIn(before).map(formatPath))}: ${saving}; the server writes them again.`,
    );
  if (settings.resolveRefs ?? settings.extract) fixed.resolveRefs();
  for (const field of outsideSchemaless(settings.schemaless)) {
    fixed.step(
      (value) => makeSchemaless(value, fixed.pathsOf(field)),
      (saving) => `Made ${field} schemaless: ${saving}; it loses validation, defaults and descriptions below it.`,
    );
  }
  if (settings.shareVersions) {
    fixed.step(
      shareVersions,
      (_, before) =>
        `Made the versions identical: etcd stores ${formatBytes(storedBytesSaved(before, fixed.value))} less; descriptions that differ from the preferred version's are lost.`,
    );
  }
  if (settings.compactifyEmbedded)
    fixed.step(
      compactifyEmbedded,
      (saving) => `Compactified the embedded Kubernetes types: ${saving}; their fields lose their descriptions.`,
    );
  for (const field of outsideSchemaless(settings.compactify)) fixed.compactifyField(field);
  if (settings.fit) fixed.fit(plan);
  return fixed;
}

const latest = new WeakMap<Mapping, { readonly key: string; readonly fixed: FixedObject }>();

/** All but `extract` and `inline`, which change text and not the object. Never throws `Declined`. Asking again with the same plan costs nothing. */
export function applyFixes(object: Mapping, plan: FixPlan): FixedObject {
  if ('excess' in plan.aim) return run(object, plan);
  const key = JSON.stringify({ ...plan, aim: { ...plan.aim, definition: plan.aim.definition?.hash } });
  if (latest.get(object)?.key !== key) latest.set(object, { key, fixed: run(object, plan) });
  return latest.get(object)!.fixed;
}
