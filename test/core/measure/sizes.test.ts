/** recorded.json holds what a real cluster did with the shapes, so that the quick tests have its word too. */
import { readFileSync } from 'node:fs';
import { setTimeout } from 'node:timers/promises';
import { describe, expect, it } from 'vitest';
import { DEFAULT_LIMITS } from '../../../server/src/core/measure/limits';
import { measure, measureIn } from '../../../server/src/core/measure/sizes';
import { fromPlain } from '../../../server/src/core/model/plain';
import { useCluster } from '../../support/cluster';
import { crdOf, described } from '../../support/manifests';
import { describeWith, projectPath } from '../../support/tools';
import { shapesOf } from './shapes';

const RECORDED = projectPath('test/core/measure/recorded.json');
const MODES = [
  ['client-side', 'a', ['apply']],
  ['server-side', 'b', ['apply', '--server-side']],
  ['create', 'c', ['create']],
] as const;

describeWith(['cluster'], 'the real API server', () => {
  const cluster = useCluster();

  async function storedOnceSettled(key: string) {
    const isSettled = (stored: Buffer) =>
      !key.startsWith('apiext') || /"InitialNamesAccepted"|"InvalidCABundle"/.test(`${stored}`);
    for (; ; await setTimeout(200)) {
      const stored = cluster.etcdValue(`/registry/${key}`);
      if (isSettled(stored)) return stored.length;
    }
  }

  it('does what is recorded', async () => {
    const definitions = { apiVersion: 'v1', kind: 'List', items: MODES.map(([, tag]) => shapesOf(tag).definition) };
    expect(cluster.kubectl(['create', '-f', '-'], JSON.stringify(definitions)).status).toBe(0);
    cluster.untilEstablished(['-f', '-'], JSON.stringify(definitions));
    const found = {};
    for (const [mode, tag, verb] of MODES) {
      const { shapes } = shapesOf(tag);
      const input = shapes.map(({ object }) => JSON.stringify(object)).join('\n');
      const { status, stdout, stderr } = cluster.kubectl([...verb, '-f', '-', '-o', 'json'], input);
      expect(status, stderr).toBe(0);
      for (const [index, { shape, key }] of shapes.entries()) {
        found[shape] = { ...found[shape], [mode]: await storedOnceSettled(key) };
        if (mode !== 'client-side') continue;
        const { annotations } = JSON.parse(stdout).items[index].metadata;
        found[shape].annotations = Buffer.byteLength(Object.entries(annotations).flat().join(''));
      }
    }
    await expect(`${JSON.stringify(found, undefined, 2)}\n`).toMatchFileSnapshot(RECORDED);
  });
});

describe.each(MODES)('sizes under %s', (mode, tag) => {
  const { shapes, definition } = shapesOf(tag);
  it.each(shapes)('of $shape are as recorded', ({ shape, object }) => {
    const recorded = JSON.parse(readFileSync(RECORDED, 'utf8'))[shape];
    const sizes = measure(fromPlain(object), { definition: shape === 'resource' ? fromPlain(definition) : undefined });
    const { storedBytes } = sizes.modes[mode];
    expect(sizes.annotationBytes).toBe(recorded.annotations);
    expect(sizes.isStorageExact).toBe(object.kind === 'CustomResourceDefinition');
    if (sizes.isStorageExact || shape === 'resource') expect(storedBytes).toBe(recorded[mode]);
    else expect(Math.abs(storedBytes / recorded[mode] - 1)).toBeLessThan(0.03);
  });

  it('are the same when only that mode is asked for, with and without a CRD in turns', () => {
    const object = fromPlain(shapes.find(({ shape }) => shape === 'resource').object);
    // Limits of its own, so that nothing is known from an earlier test.
    const limits = { ...DEFAULT_LIMITS };
    const options = [{ limits, definition: fromPlain(definition) }, { limits }];
    const alone = options.map((each) => measureIn(object, each, mode));
    expect(alone).toEqual(options.map((each) => measure(object, each).modes[mode]));
    expect(measureIn(object, options[1], mode)).toBe(measure(object, options[1]).modes[mode]);
    expect(measureIn(object, options[0], mode)).toEqual(alone[0]);
    expect(alone[0].storedBytes).not.toBe(alone[1].storedBytes);
  });
});

describe('a limit', () => {
  const sizesOf = (object, mode, limits = {}) =>
    measure(fromPlain(object), { limits: { ...DEFAULT_LIMITS, ...limits } }).modes[mode];
  const useOf = (object, mode, limit) => sizesOf(object, mode).uses.find(({ name }) => name === limit)?.used;
  const objectOf = (apiVersion, kind, rest) => ({ apiVersion, kind, metadata: { name: 'a', namespace: 'b' }, ...rest });
  const map = objectOf('v1', 'ConfigMap', { data: { a: 'é<' }, binaryData: { b: 'AAEC\nAw==' } });
  const crd = crdOf('ferries', { a: described(100) });
  const template = { metadata: { annotations: { note: 'é' } } };

  it.each([
    ['data', map, 3 + 4],
    ['data', objectOf('v1', 'Secret', { data: { a: 'AAE=', b: 'AAECAw==' }, stringData: { b: 'é' } }), 2 + 2],
    ['data', { ...map, apiVersion: 'example.com/v1' }, undefined],
    ['data', { ...map, kind: 'Service' }, undefined],
    ['request', map, JSON.stringify(map).length + 'é'.length + '\\u003'.length + '\n'.length],
    ['annotations', objectOf('apps/v1', 'Deployment', { spec: { template } }), 6],
    ['annotations', objectOf('batch/v1', 'CronJob', { spec: { jobTemplate: { spec: { template } } } }), 6],
    ['annotations', objectOf('v1', 'PodTemplate', { template }), 6],
    ['annotations', objectOf('v1', 'Service', { spec: { template } }), 0],
    ['annotations', objectOf('example.com/v1', 'Deployment', { spec: { template } }), 0],
  ])('on %s counts the right bytes (%#)', (limit, object, expected) =>
    expect(useOf(object, 'create', limit)).toBe(expected),
  );

  it.each([
    ['request', map, 'request-too-large'],
    ['annotations', map, 'annotation-too-long'],
    ['data', map, 'data-too-large'],
    ['etcd', map, 'storage-too-large'],
    ['etcd', crd, 'never-established'],
  ])('on %s takes its last byte, and not one more', (name, object, outcome) => {
    const used = useOf(object, 'client-side', name);
    expect(sizesOf(object, 'client-side', { [name]: used })).toMatchObject({ outcome: 'ok', limit: { name, used } });
    expect(sizesOf(object, 'client-side', { [name]: used - 1 })).toMatchObject({ outcome, limit: { name, used } });
  });

  it('on etcd counts managedFields only for an apply, since other writes are tried again without them', () => {
    const wide = { ...map, data: Object.fromEntries(Array.from({ length: 500 }, (_, index) => [`key${index}`, ''])) };
    const etcd = useOf(wide, 'create', 'etcd');
    expect(sizesOf(wide, 'create', { etcd }).outcome).toBe('ok');
    expect(sizesOf(wide, 'create', { etcd }).storedBytes).toBeLessThan(etcd);
    expect(sizesOf(wide, 'create').storedBytes).toBeGreaterThan(etcd);
    expect(sizesOf(wide, 'server-side', { etcd }).outcome).toBe('storage-too-large');
    expect(sizesOf(crd, 'create', { etcd: 100 }).outcome).toBe('storage-too-large');
  });

  it("on etcd counts a status write's key three times, and its frame", () => {
    const etcd = useOf(crd, 'create', 'etcd');
    const key = `/registry/apiextensions.k8s.io/customresourcedefinitions/${crd.metadata.name}`;
    expect(etcd - sizesOf(crd, 'create', { etcd }).storedBytes).toBe(3 * key.length + 47);
  });

  it('on annotations drops an exported last-applied annotation under server-side apply, and not under create', () => {
    const annotations = { 'kubectl.kubernetes.io/last-applied-configuration': '{}' };
    const exported = { ...map, metadata: { ...map.metadata, annotations } };
    const used = useOf(exported, 'create', 'annotations');
    const under = (limit) => ['server-side', 'create'].map((mode) => sizesOf(exported, mode, { annotations: limit }));
    expect(under(used)).toMatchObject([{ isDoubled: true }, { isDoubled: true, outcome: 'ok' }]);
    expect(under(used - 1)).toMatchObject([{ isDoubled: false, outcome: 'ok' }, { outcome: 'annotation-too-long' }]);
  });
});

it('measures one object anew for another namespace or scope', () => {
  const oven = fromPlain({ apiVersion: 'example.com/v1', kind: 'Oven', metadata: { name: 'a' } });
  const clusterWide = fromPlain({ spec: { scope: 'Cluster' } });
  const [usual, longer, none] = [
    {},
    { namespace: 'default-2' },
    { namespace: 'default-2', definition: clusterWide },
  ].map((options) => measure(oven, options));
  expect([longer, none].map(({ annotationBytes }) => annotationBytes - usual.annotationBytes)).toEqual([
    2,
    -',"namespace":"default"'.length,
  ]);
  expect([usual.isScopeAssumed, none.isScopeAssumed]).toEqual([true, false]);
});

it('stores a v1beta1 CRD as the same one in v1', () => {
  const modern = crdOf('ovens', { a: described(50) }, { a: described(50) });
  const column = { name: 'A', type: 'string' };
  const versions = modern.spec.versions.map((version) => ({ ...version, schema: undefined }));
  const shared = {
    validation: modern.spec.versions[0].schema,
    additionalPrinterColumns: [{ ...column, JSONPath: '.spec.a' }],
  };
  const spec = { ...modern.spec, ...shared, scope: undefined, preserveUnknownFields: false, versions };
  const legacy = { ...modern, apiVersion: 'apiextensions.k8s.io/v1beta1', spec };
  for (const version of modern.spec.versions) version.additionalPrinterColumns = [{ ...column, jsonPath: '.spec.a' }];
  const [before, after] = [legacy, modern].map((crd) => measure(fromPlain(crd)));
  // managedFields name the version that was written.
  expect(before.modes.create.storedBytes).toBe(after.modes.create.storedBytes + 'beta1'.length);
  expect(before.isStorageExact).toBe(false);
});

it("takes a custom resource's list types from its own version", () => {
  const set = { a: { type: 'array', 'x-kubernetes-list-type': 'set' } };
  const definition = fromPlain(crdOf('ovens', { a: { type: 'array' } }, set));
  const [atomic, listed] = ['v1', 'v2'].map((version) => {
    const oven = { apiVersion: `example.com/${version}`, kind: 'Oven', metadata: { name: 'a' }, spec: { a: [1] } };
    return measure(fromPlain(oven), { definition }).modes['server-side'].storedBytes;
  });
  expect(listed - atomic).toBe('"v:1":{}'.length);
});
