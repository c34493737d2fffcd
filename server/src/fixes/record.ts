/** Writing fixes into the value of a `.kubefit.yaml`. */
import { OBJECT_FIXES } from './all';
import { fieldsFor, type FixSettings } from './settings';
import { matchesObject } from '../settings/settings';
import { getItems, getMapping, getString, setIn, withFields } from '../core/model/access';
import { numberValue, record, stringValue } from '../core/model/build';
import { labelOf } from '../core/model/identity';
import { fromPlain } from '../core/model/plain';
import type { Mapping, Value } from '../core/model/value';

export interface Recording {
  readonly object: Mapping;
  /** What the settings give the object so far, from all entries that match it. */
  readonly known: FixSettings;
  readonly added: FixSettings;
  readonly budget?: number;
}

function newSettings({ known, added }: Recording): Record<string, Value> {
  const lists = OBJECT_FIXES.filter((fix) => fix.takesField && added[fix.key]).map(
    (fix) => [fix.key, [...new Set([...fieldsFor(fix, known), ...fieldsFor(fix, added)])]] as const,
  );
  const wanted = Object.entries({ ...added, ...Object.fromEntries(lists) }).flatMap(([key, plain]) =>
    plain === undefined ? [] : [[key, fromPlain(plain)] as const],
  );
  return Object.fromEntries(wanted.filter(([key, value]) => value !== fromPlain(known[key] ?? null)));
}

/** They go into the entry for just this object, which is made if there is none. */
export function withRecording(config: Mapping, recording: Recording): Mapping {
  const { object, budget } = recording;
  const fields = newSettings(recording);
  if (Object.keys(fields).length === 0 && budget === undefined) return config;
  const entries = getItems(config, 'objects');
  const isOwn = (match = ''): boolean => !match.includes('*') && matchesObject(match, object);
  const found = entries.findLastIndex((entry) => isOwn(getString(entry, 'match')));
  const entry = getMapping(entries[found]) ?? record({ match: stringValue(labelOf(object)) });
  const changed = withFields(entry, {
    fix: withFields(getMapping(entry, 'fix'), fields),
    ...(budget === undefined ? {} : { budget: numberValue(budget) }),
  });
  return setIn(config, ['objects', found < 0 ? entries.length : found], changed);
}
