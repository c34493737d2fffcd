/** A CRD's spec after the server's defaults, and in the v1beta1 form in which etcd holds it. */
import { child, get, getItems, getMapping, getString, withFields } from '../model/access';
import { EMPTY_MAPPING, FALSE, TRUE, numberValue, record, sequence, stringValue } from '../model/build';
import { memoize } from '../model/memoize';
import type { Mapping, Value } from '../model/value';
import { storedSchema } from './stored-schema';
import { flag, many, optionalFlag, optionalInteger, optionalText, pointer, struct, text, type Typed } from './typed';

const DEFAULT_WEBHOOK_PORT = 443;
const PER_VERSION = {
  schema: 'validation',
  subresources: 'subresources',
  additionalPrinterColumns: 'additionalPrinterColumns',
  selectableFields: 'selectableFields',
};

const names = struct({
  plural: text,
  kind: text,
  singular: optionalText,
  listKind: optionalText,
  shortNames: many(text),
  categories: many(text),
});
const service = struct({
  namespace: text,
  name: text,
  path: pointer,
  port: (port) => pointer(port) ?? numberValue(DEFAULT_WEBHOOK_PORT),
});
const webhook = struct({
  clientConfig: struct({ url: pointer, caBundle: withoutLineBreaks, service }),
  conversionReviewVersions: many(text),
});
const conversion = struct({ strategy: text, webhook });
const column = struct({
  name: text,
  type: text,
  format: optionalText,
  description: optionalText,
  priority: optionalInteger,
  jsonPath: text,
});

/** Stored as `JSONPath`, which is as long. */
const columnOfEitherVersion: Typed = (value) =>
  column(
    value?.kind === 'mapping' && child(value, 'JSONPath')
      ? withFields(value, { jsonPath: child(value, 'JSONPath') })
      : value,
  );

const version = struct({
  name: text,
  served: flag,
  storage: flag,
  deprecated: optionalFlag,
  deprecationWarning: pointer,
  schema: struct({ openAPIV3Schema: storedSchema }),
  subresources: struct({
    status: struct({}),
    scale: struct({ specReplicasPath: text, statusReplicasPath: text, labelSelectorPath: pointer }),
  }),
  additionalPrinterColumns: many(columnOfEitherVersion),
  selectableFields: many(struct({ jsonPath: text })),
});

const typedSpec = struct({
  group: text,
  scope: text,
  names,
  versions: many(version),
  conversion,
  preserveUnknownFields: optionalFlag,
});

/** Base64 is decoded and encoded again. */
function withoutLineBreaks(value: Value | undefined): Value | undefined {
  return optionalText(stringValue((getString(value) ?? '').replace(/[\r\n]/g, '')));
}

/** A v1beta1 spec, said the v1 way. */
export function upgradeLegacySpec(spec: Mapping | undefined): Mapping {
  const listed = getItems(spec, 'versions');
  const versions = listed.length > 0 ? listed : [record({ name: child(spec, 'version'), served: TRUE, storage: TRUE })];
  const shared = (item: Value): Record<string, Value | undefined> =>
    Object.fromEntries(Object.entries(PER_VERSION).map(([key, top]) => [key, child(item, key) ?? child(spec, top)]));
  const clientConfig = get(spec, 'conversion', 'webhookClientConfig');
  const conversionReviewVersions =
    get(spec, 'conversion', 'conversionReviewVersions') ?? sequence([stringValue('v1beta1')]);
  return withFields(spec, {
    scope: child(spec, 'scope') ?? stringValue('Namespaced'),
    versions: sequence(versions.map((item) => withFields(getMapping(item), shared(item)))),
    conversion:
      clientConfig &&
      record({
        strategy: get(spec, 'conversion', 'strategy'),
        webhook: record({ clientConfig, conversionReviewVersions }),
      }),
    preserveUnknownFields: child(spec, 'preserveUnknownFields') ?? TRUE,
  });
}

export const defaultedSpec = memoize((written: Mapping): Mapping => {
  const spec = typedSpec(written) ?? EMPTY_MAPPING;
  const kind = getString(spec, 'names', 'kind') ?? '';
  const defaults = {
    singular: get(spec, 'names', 'singular') ?? stringValue(kind.toLowerCase()),
    listKind: get(spec, 'names', 'listKind') ?? stringValue(`${kind}List`),
  };
  return withFields(spec, {
    names: withFields(getMapping(spec, 'names'), defaults),
    conversion: child(spec, 'conversion') ?? record({ strategy: stringValue('None') }),
  });
});

/** Schema, subresources, columns and selectable fields are each stored once, if all versions agree on them. */
export const storedSpec = memoize((spec: Mapping): Mapping => {
  const versions = getItems(spec, 'versions');
  const shared = Object.entries(PER_VERSION).filter(([key]) =>
    versions.every((item) => child(item, key) === child(versions[0], key)),
  );
  const removed = Object.fromEntries(shared.map(([key]) => [key, undefined]));
  const hook = get(spec, 'conversion', 'webhook');
  return withFields(spec, {
    ...Object.fromEntries(shared.map(([key, top]) => [top, child(versions[0], key)])),
    version: child(versions[0], 'name'),
    versions: sequence(versions.map((item) => withFields(getMapping(item), removed))),
    conversion: record({
      strategy: get(spec, 'conversion', 'strategy'),
      webhookClientConfig: child(hook, 'clientConfig'),
      conversionReviewVersions: child(hook, 'conversionReviewVersions'),
    }),
    preserveUnknownFields: child(spec, 'preserveUnknownFields') ?? FALSE,
  });
});
