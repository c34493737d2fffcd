/** A repository of 100 kustomizations: all of it, and what one changed file costs. */
import { delimiter, dirname, join } from 'node:path';
import { findProgram } from '../scripts/tools.mjs';
import { REPO, documents, times, typicalResource } from '../test/deployers/argocd/fleets';
import { LspClient, uriOf } from '../test/support/lsp-client';
import {
  KUBEFIT,
  atMost,
  commitAll,
  elapsed,
  inTurns,
  median,
  printRatios,
  scratchFolder,
  timeKubefit,
  timeProcess,
  write,
} from './measuring';

const [KUSTOMIZATIONS, OBJECTS_IN_EACH, ROUNDS] = [100, 8, 3];

const kustomize = findProgram('kustomize').path;
const env = { PATH: dirname(kustomize) + delimiter + process.env.PATH };
const cwd = scratchFolder();
const resources = (first: number) => documents(...times(OBJECTS_IN_EACH, (index) => typicalResource(first + index)));
const folders = times(KUSTOMIZATIONS, (index) => {
  write(cwd, `apps/${index}/resources.yaml`, resources(index * OBJECTS_IN_EACH));
  write(cwd, `apps/${index}/kustomization.yaml`, `namespace: team-${index}\nresources: [resources.yaml]\n`);
  return join(cwd, `apps/${index}`);
});
commitAll(cwd, REPO);
const change = (round: number) => write(cwd, 'apps/0/resources.yaml', resources(10_000 + 100 * round));
change(0);

const [inTurn, check, againstBase] = await inTurns(ROUNDS, [
  () => folders.reduce((sum, folder) => sum + timeProcess(kustomize, ['build', folder], [0]).milliseconds, 0),
  () => timeKubefit(['check'], [0], { cwd, env }),
  () => timeKubefit(['check', '--base', 'HEAD'], [0], { cwd, env }),
]);

const client = await new LspClient([KUBEFIT, 'lsp', '--stdio'], { folders: [cwd], env }).start();
async function scan() {
  const { objects } = await client.request('kubefit/workspace');
  if (objects.length < KUSTOMIZATIONS * OBJECTS_IN_EACH) throw new Error(`The scan found ${objects.length} objects.`);
}
const firstScan = await elapsed(scan);
const laterScans = [];
for (let round = 1; round <= ROUNDS; round++) {
  await client.notify('workspace/didChangeWatchedFiles', { changes: [{ uri: uriOf(change(round)), type: 2 }] });
  laterScans.push(await elapsed(scan));
}
client.stop();

printRatios([
  atMost('check, against kustomize building each in turn', check, inTurn, 0.8),
  atMost('check --base after a change to one file, against check', againstBase, check, 1.2),
  atMost('The workspace view after saving one file, against its first scan', median(laterScans), firstScan, 0.1),
]);
