/** What the declared fixes aim at, suggest and say. */
import { describe, expect, it } from 'vitest';
import { fieldAt } from '../../server/src/core/measure/fields';
import { DEFAULT_LIMITS } from '../../server/src/core/measure/limits';
import { measure } from '../../server/src/core/measure/sizes';
import { fromPlain } from '../../server/src/core/model/plain';
import { applyEdits } from '../../server/src/core/text/edit';
import { YamlFile } from '../../server/src/core/yaml/file';
import { OBJECT_FIXES } from '../../server/src/fixes/all';
import { extract } from '../../server/src/fixes/extract';
import { aimedBytes, targetOf } from '../../server/src/fixes/fit/target';
import { schemasByPreference } from '../../server/src/fixes/versions';
import { container, ferries, fixed, list, prose, struct, text, withContainers, yamlOf } from './schemas';

const IN_SPEC = ['spec', 'versions', 0, 'schema', 'openAPIV3Schema', 'properties', 'spec', 'properties'];
const spaced = (items: number) => JSON.stringify(Array(items).fill(1), undefined, 8);
const configMap = (data: object, metadata = {}) => ({
  apiVersion: 'v1',
  kind: 'ConfigMap',
  metadata: { name: 'a', ...metadata },
  data,
});
const limitsWith = (limits: object) => ({ limits: { ...DEFAULT_LIMITS, ...limits } });

function writtenOf(source: string) {
  const yaml = YamlFile.read(source);
  return { yaml, document: yaml.documents[0] };
}

describe('the light bulb', () => {
  function titles(source: object | string, path: unknown[], isTooLarge: boolean, aim = {}) {
    const written = writtenOf(typeof source === 'string' ? source : yamlOf(source));
    const object = written.document.tree.root.value;
    const situation = { object, written, field: fieldAt(object, path), aim: { apply: ['client-side'], ...aim } };
    const suggested = (fix) => fix.suggest({ ...situation, isNeeded: isTooLarge && fix.answers?.includes('limit') });
    return OBJECT_FIXES.flatMap(suggested).map(({ title }) => title);
  }

  it('has only what concerns the field, where nothing is needed', () => {
    expect(titles(withContainers(), [], false)).toEqual([]);
    expect(titles(withContainers(), [...IN_SPEC, 'crew'], false)).toEqual([
      'Make spec.crew schemaless',
      'Compactify spec.crew',
    ]);
    expect(titles(configMap({ a: spaced(1), b: 'text' }), ['data', 'a'], false)).toEqual(['Compactify data.a']);
    expect(titles(configMap({ a: spaced(1), b: 'text' }), ['data', 'b'], false)).toEqual([]);
  });

  it('turns to the heaviest fields, and to a fit, for an object that is too large', () => {
    const common = [
      'Make spec.crew schemaless',
      'Compactify every embedded Kubernetes type',
      'Compactify spec.crew',
      'Compactify spec.route',
    ];
    expect(titles(withContainers(), [], true)).toEqual(common);
    expect(titles(withContainers(), [], true, { budget: 2000 })).toEqual([
      ...common,
      'Fit under the budget of 2,000 bytes',
    ]);
    expect(titles(withContainers(), [], false, { budget: 2000 })).toEqual([]);
  });

  it.each([
    ['Extract YAML anchors', withContainers({ guests: list(container()) })],
    ['Inline the YAML aliases', 'apiVersion: v1\nkind: ConfigMap\nmetadata: {name: &a a}\ndata: {a: *a}\n'],
    ['Remove server-written fields', configMap({}, { uid: 'u' })],
    [undefined, { ...configMap({}, { creationTimestamp: null }), status: {} }],
  ])('has %s where that applies', (title, source) => expect(titles(source, [], false)).toEqual(title ? [title] : []));
});

describe('the aim of a fit', () => {
  const object = fromPlain(withContainers());
  const { annotationBytes } = measure(object);

  it.each([
    [{ apply: ['client-side'] }, 'the annotation limit', 262_144 - 4096],
    [{ apply: ['create', 'client-side'], copyExcess: 100 }, 'the annotation limit', 262_144 - 4196],
    [{ apply: ['client-side'], budget: 1000 }, 'the budget of 1,000 bytes', 1000],
    [{ apply: ['client-side'], budget: 1000, copyExcess: 100 }, 'the budget of 1,000 bytes', 900],
    [{ apply: ['client-side'], budget: 262_145 }, 'the annotation limit', 262_144],
  ])('%j is %s', (aim, name, bytes) => {
    const target = targetOf(object, aim);
    expect([target.name, aimedBytes(object, aim), target.excess(object)]).toEqual([
      name,
      bytes,
      annotationBytes - bytes,
    ]);
  });

  it('is not the annotation limit where there is no annotation', () =>
    expect(targetOf(object, { apply: ['server-side'] }).name).toBe('the etcd limit'));

  it('gives way to the limit itself where the usual room cannot be made', () => {
    const roomy = fixed(withContainers(), { fit: true }, limitsWith({ annotations: annotationBytes }));
    expect([roomy.saved, roomy.summaries]).toEqual([
      0,
      [expect.stringMatching(/only 0 bytes under .* cannot make the usual room/)],
    ]);
    const tight = fixed(withContainers(), { fit: true }, limitsWith({ annotations: annotationBytes - 1 }));
    expect(JSON.stringify(tight.plain)).not.toContain('"description"');
    expect(tight.summaries[0]).toMatch(/under the annotation limit, without any descriptions/);
  });
});

describe('a fit of a ConfigMap', () => {
  const map = configMap({ small: spaced(10), large: spaced(100), text: 'x y' });
  const { annotationBytes } = measure(fromPlain(map));

  it('compacts the fewest keys, the largest saving first', () => {
    const { plain, summaries } = fixed(map, { fit: true }, { budget: annotationBytes - 1 });
    expect(plain.data).toEqual({ ...map.data, large: JSON.stringify(Array(100).fill(1)) });
    expect(summaries).toEqual([expect.stringMatching(/: saves 1,002 bytes\. .* tokens in large\.$/)]);
    expect(fixed(map, { fit: true }, { budget: annotationBytes }).saved).toBe(0);
  });

  it('says what would work where white space is not enough', () => {
    const { saved, reasons } = fixed(map, { fit: true }, limitsWith({ annotations: 100 }));
    expect([saved, reasons]).toEqual([
      0,
      expect.stringMatching(
        /without any white space.*server-side apply or kubectl create, as it is \(--apply server-side\)\.$/,
      ),
    ]);
    expect(fixed(map, { fit: true }, limitsWith({ data: 10 })).reasons).toMatch(/Split it into smaller objects\.$/);
  });
});

describe('several fixes', () => {
  it('each say what they saved, and one that is declined stops no other', () => {
    const { summaries, made, reasons, saved } = fixed(withContainers(), {
      compactify: ['spec.none', 'spec.crew'],
      stripServerFields: true,
    });
    expect(summaries).toEqual([
      `Compactified spec.crew: saves ${saved.toLocaleString('en')} bytes; the fields below it lose their descriptions.`,
    ]);
    expect([made.map(({ name }) => name), reasons]).toEqual([['compactify'], expect.stringContaining('spec.none')]);
  });

  it('pass over a field that a schemaless one has taken away', () =>
    expect(fixed(withContainers(), { schemaless: ['spec.crew'], compactify: ['spec.crew.env'] })).toMatchObject({
      reasons: '',
      summaries: [expect.stringMatching(/^Made spec.crew schemaless/)],
    }));
});

it("versions are preferred in Kubernetes' order, served ones first", () => {
  const names = ['v10', 'v2', 'v11beta2', 'v10beta3', 'v10beta1', 'v12alpha1', 'other', 'v20'];
  const crd = ferries(...names.map(() => ({})));
  crd.spec.versions.forEach((version, index) =>
    Object.assign(version, { name: names.at(-1 - index), served: index > 0 }),
  );
  expect(schemasByPreference(fromPlain(crd)).map(({ version }) => version)).toEqual(names);
});

it('an anchor is named after the known type, else after the field', () => {
  const quay = struct({ depth: text(prose('depth')) });
  const crd = withContainers({
    guests: list(container()),
    from: quay,
    to: { ...quay, description: 'Where to.' },
    via: text(prose('the route')),
  });
  const source = yamlOf(crd);
  const { yaml, document } = writtenOf(source);
  expect(applyEdits(source, extract(yaml, document)).match(/&[\w-]+/g)).toEqual([
    '&route',
    '&Container',
    '&from-fields',
  ]);
});
