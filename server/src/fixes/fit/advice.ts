/** What to tell someone whose object is too large even without its text. */
import { fieldsIn, heaviestFields, topFields, type Field } from '../../core/measure/fields';
import { formatPath } from '../../core/model/path';
import type { Mapping } from '../../core/model/value';
import { formatBytes, formatList } from '../../core/text/format';
import { schemaPathsOf } from '../field';
import { makeSchemaless, whyNotSchemaless } from '../schemaless';
import { stripServerFields } from '../server-fields';
import type { Target } from './target';

const MAX_SUGGESTED_FIELDS = 5;
const DEEPEST_SUGGESTION = 4;
const CANDIDATES_PER_LEVEL = 32;

/** The first of `candidates` that are enough together, and the bytes that are then left. */
function enoughOf(bare: Mapping, candidates: readonly Field[], target: Target): { chosen: string[]; bytes: number } {
  const chosen: string[] = [];
  let reduced = bare;
  for (const name of new Set(
    candidates.filter(({ schema, names }) => schema && names.length > 0).map(({ names }) => formatPath(names)),
  )) {
    if (chosen.length === MAX_SUGGESTED_FIELDS || chosen.some((outer) => name.startsWith(outer + '.'))) continue;
    const paths = schemaPathsOf(reduced, name);
    if (paths.some((path) => whyNotSchemaless(reduced, path) !== undefined)) continue;
    reduced = makeSchemaless(reduced, paths);
    chosen.push(name);
    if (target.excess(reduced) <= 0) return { chosen, bytes: reduced.bytes };
  }
  return { chosen: [], bytes: 0 };
}

/** As deep as will do, so that as much validation as possible stays. */
function fieldsToMakeSchemaless(bare: Mapping, target: Target): string[] {
  const levels = [topFields(bare).filter(({ schema }) => schema)];
  while (levels.length <= DEEPEST_SUGGESTION)
    levels.push(
      (levels.at(-1) ?? [])
        .flatMap((field) => fieldsIn(field))
        .sort((a, b) => b.value.bytes - a.value.bytes)
        .slice(0, CANDIDATES_PER_LEVEL),
    );
  const choices = [heaviestFields(bare), ...levels].map((candidates) => enoughOf(bare, candidates, target));
  return choices.reduce((best, next) => (next.bytes > best.bytes ? next : best)).chosen;
}

/** `bare` is `object` without all that a fit may take. */
export function whyNoFit(object: Mapping, bare: Mapping, target: Target, without: string): string {
  const modes = target.workingModes?.(object) ?? [];
  const modesAfterFit = modes.length > 0 ? [] : (target.workingModes?.(bare) ?? []);
  const fields = fieldsToMakeSchemaless(bare, target);
  const ways = [
    modes.length > 0 &&
      `apply it with ${formatList(
        modes.map((mode) => (mode === 'create' ? 'kubectl create' : `${mode} apply`)),
        'or',
      )}, as it is (--apply ${modes[0]})`,
    modesAfterFit.length > 0 && `fit it for another apply mode (--fit --apply ${modesAfterFit[0]})`,
    target.excess(stripServerFields(bare)) <= 0 && 'remove what the server wrote (--strip-server-fields --fit)',
    fields.length > 0 &&
      `make ${fields.length === 1 ? 'a field' : `${fields.length} fields`} schemaless, which loses validation and ` +
        `defaults there (${fields.map((field) => `--schemaless ${field}`).join(' ')} --fit)`,
  ].filter(Boolean);
  const over = formatBytes((target.hardExcess ?? target.excess)(bare));
  const advice = ways.length > 0 ? `What would work: ${ways.join('; or ')}.` : 'Split it into smaller objects.';
  return `It cannot be made to fit: ${without} it is ${over} over ${target.name}. Nothing was changed. ${advice}`;
}
