import { join } from 'node:path';
import { expect, it } from 'vitest';
import { documents } from '../deployers/argocd/fleets';
import { deployed, remote } from '../deployers/support';
import { folderWith } from '../support/cli';
import { startLanguageServer } from '../support/lsp';
import { crdOf } from '../support/manifests';

const stop = { type: 'object', required: ['name'], properties: { name: { type: 'string' } } };
const CRD = crdOf('ferries', {
  stops: { type: 'array', items: stop, 'x-kubernetes-list-type': 'map', 'x-kubernetes-list-map-keys': ['name'] },
});
const { kind } = CRD.spec.names;
const RESOURCE = {
  apiVersion: 'example.com/v1',
  kind,
  metadata: { name: 'a' },
  spec: { stops: Array.from({ length: 50 }, (_, index) => ({ name: `stop-${index}` })) },
};
const APART = { 'crds/crd.yaml': documents(CRD), 'ferry.yaml': documents(RESOURCE) };
const storedBytes = async (files, path?: string) =>
  (await deployed(files, path)).ofKind(kind)[0].sizes.modes['server-side'].storedBytes;

it("a custom resource's managedFields follow its CRD, wherever in the repository that is", async () => {
  const together = await storedBytes({ 'all.yaml': documents(CRD, RESOURCE) });
  expect(together).toBeGreaterThan(await storedBytes({ 'ferry.yaml': documents(RESOURCE) }));
  expect([await storedBytes(APART), await storedBytes(APART, 'ferry.yaml')]).toEqual([together, together]);
});

it('the editor comes to the same figure', async () => {
  const expected = await storedBytes(APART);
  const folder = folderWith({ ...remote(), ...APART });
  const { open } = await startLanguageServer({ folders: [folder] });
  const { objects } = await (await open(join(folder, 'ferry.yaml'))).sizes(
    ({ objects }) => objects[0].certainty === 'exact' && !objects[0].caveat,
  );
  expect(objects[0].modes['server-side'].storedBytes).toBe(expected);
});
