import { expect, it } from 'vitest';
import { measure } from '../../../server/src/core/measure/sizes';
import { fromPlain } from '../../../server/src/core/model/plain';
import { useCluster } from '../../support/cluster';
import { crdOf, described } from '../../support/manifests';
import { describeWith } from '../../support/tools';

const VERBS = { 'client-side': ['apply'], 'server-side': ['apply', '--server-side'], create: ['create'] };
const MODES = Object.keys(VERBS);
const ERRORS = {
  'request-too-large': /Request entity too large: limit is 3145728/,
  'annotation-too-long': /(metadata|template).annotations: Too long: may not be more than 262144 bytes/,
  'data-too-large': /Too long: may not be more than 1048576 bytes/,
  'storage-too-large': /etcdserver: request is too large|trying to send message larger than max/,
};
/** etcd's own request ids and revisions vary in length. */
const ETCD_MARGIN = 6;

const sizesOf = (object, mode, options?) => measure(fromPlain(object), options).modes[mode];
const configMap = (name, data, rest = {}) => ({
  apiVersion: 'v1',
  kind: 'ConfigMap',
  metadata: { name },
  data,
  ...rest,
});
const numbered = (count, make) => Array.from({ length: count }, (_, index) => make(String(index).padStart(5, '0')));

/** The object from `build(padding)` that uses `offset` bytes more than one limit allows. */
function atLimit(build, mode, limit, offset) {
  const useOf = (padding) => sizesOf(build(padding), mode).uses.find(({ name }) => name === limit);
  const perByte = useOf(100_001).used - useOf(100_000).used;
  return build(100_000 + Math.ceil((useOf(100_000).bytes + offset - useOf(100_000).used) / perByte));
}

describeWith(['cluster'], 'against the real API server', () => {
  const cluster = useCluster();
  const crdKey = ({ metadata }) => `/registry/apiextensions.k8s.io/customresourcedefinitions/${metadata.name}`;

  function install(object, mode) {
    const { status, stderr } = cluster.kubectl([...VERBS[mode], '-f', '-'], JSON.stringify(object));
    if (status !== 0)
      return Object.keys(ERRORS).find((outcome) => ERRORS[outcome].test(stderr)) ?? stderr.slice(0, 500);
    if (object.kind !== 'CustomResourceDefinition') return 'ok';
    const timeout = sizesOf(object, mode).outcome === 'ok' ? 60 : 4;
    const hasStatus = () =>
      /"InitialNamesAccepted"|"InvalidCABundle"/.test(cluster.etcdValue(crdKey(object)).toString());
    const deadline = Date.now() + timeout * 1000;
    while (Date.now() < deadline) if (hasStatus()) return 'ok';
    return 'never-established';
  }

  function expectOutcome(object, mode, outcome) {
    expect({ kubefit: sizesOf(object, mode).outcome, cluster: install(object, mode) }).toEqual({
      kubefit: outcome,
      cluster: outcome,
    });
  }

  function expectStoredExactly(crd, mode) {
    expectOutcome(crd, mode, 'ok');
    expect(sizesOf(crd, mode).storedBytes).toBe(cluster.etcdValue(crdKey(crd)).length);
  }

  it.each([
    [0, 'ok'],
    [1, 'annotation-too-long'],
  ])('the annotation limit, %i over', (offset, outcome) => {
    expectOutcome(
      atLimit(
        (padding) => configMap(`annotated-${offset}`, { text: `<é>"\n${'x'.repeat(padding)}` }),
        'client-side',
        'annotations',
        offset,
      ),
      'client-side',
      outcome,
    );
    expectOutcome(
      atLimit((padding) => crdOf(`edge${offset}s`, { a: described(padding) }), 'client-side', 'annotations', offset),
      'client-side',
      outcome,
    );
  });

  it.each([
    [0, 'ok'],
    [1, 'annotation-too-long'],
  ])("a pod template's annotations, %i over", (offset, outcome) => {
    const template = (padding) => ({
      metadata: { annotations: { note: 'x'.repeat(padding) } },
      spec: { restartPolicy: 'Never', containers: [{ name: 'a', image: 'a' }] },
    });
    const job = (padding) => ({
      apiVersion: 'batch/v1',
      kind: 'Job',
      metadata: { name: `job-${offset}` },
      spec: { template: template(padding) },
    });
    expectOutcome(atLimit(job, 'create', 'annotations', offset), 'create', outcome);
  });

  it.each([
    [0, 'ok'],
    [1, 'data-too-large'],
  ])('the data limit, %i over', (offset, outcome) => {
    expectOutcome(
      atLimit(
        (padding) =>
          configMap(`data-${offset}`, { text: `é${'x'.repeat(padding)}` }, { binaryData: { bin: 'AAECAw==' } }),
        'create',
        'data',
        offset,
      ),
      'create',
      outcome,
    );
    const secret = (padding) => ({
      ...configMap(`secret-${offset}`, { kept: 'AAE=', replaced: 'AAECAw==' }),
      kind: 'Secret',
      stringData: { replaced: 'x'.repeat(padding) },
    });
    expectOutcome(atLimit(secret, 'create', 'data', offset), 'create', outcome);
  });

  it.each([
    [0, 'data-too-large'],
    [1, 'request-too-large'],
  ])('the request limit, %i over', (offset, outcome) => {
    expectOutcome(
      atLimit((padding) => configMap('request', { text: 'x'.repeat(padding) }), 'create', 'request', offset),
      'create',
      outcome,
    );
  });

  it.each([
    ['create', -ETCD_MARGIN, 'ok'],
    ['create', ETCD_MARGIN, 'never-established'],
    ['server-side', -ETCD_MARGIN, 'ok'],
    ['server-side', ETCD_MARGIN, 'never-established'],
  ])('the etcd limit on the status write: %s, %i over', (mode, offset, outcome) => {
    const crd = atLimit(
      (padding) => crdOf(`${mode[0]}${outcome[0]}updates`, { a: described(padding) }),
      mode,
      'etcd',
      offset,
    );
    if (outcome === 'ok') expectStoredExactly(crd, mode);
    else expectOutcome(crd, mode, outcome);
  });

  it.each(['create', 'server-side'])('the etcd limit on the first write: %s', (mode) => {
    const build = (name) => (padding) => crdOf(`${mode[0]}${name}firsts`, { a: described(padding) });
    let offset = 1;
    while (sizesOf(atLimit(build('a'), mode, 'etcd', offset), mode).outcome !== 'storage-too-large')
      offset += ETCD_MARGIN;
    expectOutcome(atLimit(build('a'), mode, 'etcd', offset + ETCD_MARGIN), mode, 'storage-too-large');
    expectOutcome(atLimit(build('b'), mode, 'etcd', offset - 2 * ETCD_MARGIN), mode, 'never-established');
  });

  it.each(MODES)('stores CRDs of unusual shape in the predicted bytes: %s', (mode) => {
    const shapes = {
      same: (crd) => crd,
      metadata: (crd) => {
        const ownerReferences = [
          {
            apiVersion: 'v1',
            kind: 'Namespace',
            name: 'default',
            uid: '11111111-1111-1111-1111-111111111111',
            controller: true,
          },
        ];
        Object.assign(crd.metadata, {
          labels: { a: 'b', 'c/d': '' },
          annotations: { e: '<é>', f: null },
          finalizers: ['example.com/keep'],
          ownerReferences,
          namespace: 'ignored',
        });
      },
      empty: (crd) => {
        Object.assign(crd.metadata, { labels: {}, annotations: {}, finalizers: [], creationTimestamp: null });
        Object.assign(crd.spec, { preserveUnknownFields: false, conversion: { strategy: 'None' } });
        Object.assign(crd.spec.names, { shortNames: [], categories: [] });
      },
      nulls: (crd) => {
        Object.assign(crd.metadata, { labels: null, annotations: null });
        Object.assign(crd.spec, { conversion: null, preserveUnknownFields: null });
      },
      versions: (crd) => {
        Object.assign(crd.spec.names, { shortNames: [`v${mode[1]}`], categories: ['all'] });
        Object.assign(crd.spec.versions[1], {
          deprecated: true,
          deprecationWarning: 'use v1',
          subresources: { status: {}, scale: { specReplicasPath: '.spec.n', statusReplicasPath: '.status.n' } },
        });
        crd.spec.versions[0].schema.openAPIV3Schema['x-kubernetes-validations'] = [
          { rule: 'true', message: '', reason: 'FieldValueForbidden' },
        ];
      },
      webhook: (crd) => {
        crd.spec.conversion = {
          strategy: 'Webhook',
          webhook: {
            conversionReviewVersions: ['v1'],
            clientConfig: { url: 'https://127.0.0.1:1/convert', caBundle: 'Cg==' },
          },
        };
      },
    };
    for (const [name, reshape] of Object.entries(shapes)) {
      const crd = crdOf(`${name}${mode[1]}s`, { a: described(100) }, { a: described(100) });
      reshape(crd);
      expectStoredExactly(crd, mode);
    }
  });

  it.each(MODES)('estimates other kinds to within 3 percent: %s', (mode) => {
    const name = `estimated-${mode}`;
    const expectClose = (object, key, options?) => {
      expectOutcome(object, mode, 'ok');
      expect(
        Math.abs(
          sizesOf(object, mode, options).storedBytes / cluster.etcdValue(`/registry/${key}/default/${name}`).length - 1,
        ),
      ).toBeLessThan(0.03);
    };
    expectClose(
      configMap(name, Object.fromEntries(numbered(5000, (index) => [`key-${index}`, 'a "value"']))),
      'configmaps',
    );
    expectClose({ ...configMap(name, { key: Buffer.alloc(90_000).toString('base64') }), kind: 'Secret' }, 'secrets');
    const env = numbered(2000, (index) => ({ name: `NAME_${index}`, value: 'a value' }));
    const template = { metadata: { labels: { a: 'b' } }, spec: { containers: [{ name: 'a', image: 'a', env }] } };
    expectClose(
      {
        apiVersion: 'apps/v1',
        kind: 'Deployment',
        metadata: { name },
        spec: { selector: { matchLabels: { a: 'b' } }, template },
      },
      'deployments',
    );

    const items = {
      type: 'object',
      required: ['name'],
      properties: { name: { type: 'string' }, value: { type: 'string' } },
    };
    const crd = crdOf(`keyed${mode[1]}s`, {
      env: { type: 'array', items, 'x-kubernetes-list-type': 'map', 'x-kubernetes-list-map-keys': ['name'] },
    });
    expectOutcome(crd, 'create', 'ok');
    expectClose(
      { apiVersion: 'example.com/v1', kind: crd.spec.names.kind, metadata: { name }, spec: { env } },
      `example.com/${crd.spec.names.plural}`,
      { definition: fromPlain(crd) },
    );
  });
});
