/** Whole processes on the largest CRD. */
import { devNull } from 'node:os';
import { findProgram } from '../scripts/tools.mjs';
import { LARGEST_CRD } from './inputs';
import { atMost, inTurns, printRatios, timeKubefit, timeProcess } from './measuring';

const ROUNDS = 5;

const decoding = ['label', '--local', '-f', LARGEST_CRD, 'a=b', '-o', 'name'];
const [kubectl, check, fit] = await inTurns(ROUNDS, [
  () => timeProcess(findProgram('kubectl').path, decoding, [0], { env: { KUBECONFIG: devNull } }).milliseconds,
  () => timeKubefit(['check', LARGEST_CRD], [1]),
  () => timeKubefit(['fix', '--fit', '--apply', 'server-side', LARGEST_CRD], [0]),
]);
printRatios([
  atMost('check, against kubectl decoding', check, kubectl, 1),
  atMost('fix --fit, against check', fit, check, 3),
]);
