/** From the flags of `kubefit fix` to what is asked of each object. */
import type { FixSettings } from '../../fixes/settings';
import { matchesObject } from '../../settings/settings';
import { InputError } from '../../host/errors';
import type { FixRequest } from '../../workspace/fix/fix-objects';
import type { Call, Flags } from '../command';

export const FIX_FLAGS: Flags = {
  fit: { help: 'get under the limit with the least loss of descriptions' },
  budget: { value: 'BYTES', help: 'the target of --fit, instead of 4 kB under the limit' },
  compactify: { value: 'FIELD', help: "drop the descriptions below it, or the white space in a ConfigMap's JSON" },
  'compactify-embedded': { help: 'drop the descriptions of all embedded Kubernetes types' },
  schemaless: { value: 'FIELD', help: 'remove its schema; loses validation and defaults' },
  'api-version': { value: 'NAME', help: 'the one version that FIELD is changed in' },
  'share-versions': { help: 'make versions identical that differ only in descriptions' },
  'strip-server-fields': { help: 'remove managedFields, status and the like' },
  extract: { help: 'turn repeats and $ref into YAML anchors; shrinks the file, not what the cluster stores' },
  'resolve-refs': { help: 'turn only $ref into anchors' },
  inline: { help: 'write out all YAML aliases' },
};

export function refuseTogether(call: Call, one: string, other: string): void {
  if (call.has(one) && call.has(other)) throw new InputError(`--${one} and --${other} cannot be used together.`);
}

function settingsOf(call: Call): FixSettings | undefined {
  const version = call.text('api-version')?.replace(/^.*\//, '');
  const fields = (flag: string): string[] | undefined =>
    call.has(flag) ? call.all(flag).map((field) => (version ? `${version} ${field}` : field)) : undefined;
  const given = (flag: string): true | undefined => call.has(flag) || undefined;
  const settings: FixSettings = {
    fit: given('fit'),
    compactify: fields('compactify'),
    compactifyEmbedded: given('compactify-embedded'),
    schemaless: fields('schemaless'),
    shareVersions: given('share-versions'),
    stripServerFields: given('strip-server-fields'),
    extract: given('extract'),
    resolveRefs: given('resolve-refs'),
    inline: given('inline'),
  };
  return Object.values(settings).some(Boolean) ? settings : undefined;
}

export function requestOf(call: Call): FixRequest {
  refuseTogether(call, 'extract', 'inline');
  if (call.has('budget') && !call.has('fit')) throw new InputError('--budget is the target of --fit: give both.');
  if (call.has('api-version') && !call.has('compactify') && !call.has('schemaless'))
    throw new InputError('--api-version goes with --compactify or --schemaless.');
  const pattern = call.text('object');
  return {
    settings: settingsOf(call),
    budget: call.count('budget'),
    includes: pattern === undefined ? undefined : ({ value }) => matchesObject(pattern, value),
  };
}
