/** Files just past each of kubefit's own limits, and some far past. */
import { configMap } from '../test/support/manifests';
import { HEAD, LARGEST_CRD, joined } from './inputs';
import { atMost, inTurns, megabytes, peakOfKubefit, printRatios, scratchFolder, timeKubefit, write } from './measuring';

const ROUNDS = 3;
const MOST_MEGABYTES = 256;

const item = (index: number) => ({ apiVersion: 'v1', kind: 'ConfigMap', metadata: { name: `c${index}` } });
const doubling = (level: number) => `  a${level + 1}: &a${level + 1} [*a${level}, *a${level}]\n`;
const FILES: Record<string, () => string> = {
  '68 MB': () => `${HEAD}  a: ${'x'.repeat(68_000_000)}\n`,
  '500,001 keys': () => HEAD + joined(500_001, (index) => `  k${index}: v${index}\n`),
  '500,001 keys in JSON': () =>
    `${JSON.stringify(item(0)).slice(0, -1)}${joined(500_001, (index) => `,\n"k${index}": ${index}`)}}`,
  '15,000,000 items': () => HEAD + '- 1\n'.repeat(15_000_000),
  '1,000,001 items on one line': () => `${HEAD}  a: [${joined(1_000_001, (index) => `v${index}, `)}]\n`,
  '50,001 documents': () => joined(50_001, (index) => `${configMap(`c${index}`, 10)}---\n`),
  'a List of 50,001': () =>
    `apiVersion: v1\nkind: List\nitems:\n${joined(50_001, (index) => `- ${JSON.stringify(item(index))}\n`)}`,
  '501 levels': () => `${HEAD}  a: ${'['.repeat(501)}${']'.repeat(501)}\n`,
  'aliases that expand to 384 MB': () => `${HEAD}  a0: &a0 ${'x'.repeat(3_000_000)}\n${joined(7, doubling)}`,
};

const folder = scratchFolder();
const calls = Object.values(FILES).map((make, index) => ['check', write(folder, `${index}.yaml`, make())]);
const [check, ...refusals] = await inTurns(ROUNDS, [
  () => timeKubefit(['check', LARGEST_CRD], [1]),
  ...calls.map((args) => () => timeKubefit(args, [2])),
]);
const peak = Math.max(...calls.map((args) => peakOfKubefit(args, [2])));
printRatios([
  ...Object.keys(FILES).map((name, index) =>
    atMost(`Refusing ${name}, against checking the CRD`, refusals[index], check, 2),
  ),
  atMost('The highest peak of memory among them', peak, MOST_MEGABYTES, 1, megabytes),
]);
