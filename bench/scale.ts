/** `check` on ten times the input against once. */
import { join } from 'node:path';
import { SHAPES } from './inputs';
import {
  inTurns,
  megabytes,
  ms,
  peakOfKubefit,
  printTable,
  rounded,
  scratchFolder,
  timeKubefit,
  verdict,
} from './measuring';

const GOAL = 12;
const RUNS = 3;

const rows = [];
const scratch = scratchFolder();
for (const [name, make] of Object.entries(SHAPES)) {
  const calls = [1, 10].map((scale) => ['check', make(join(scratch, `${rows.length}-${scale}`), scale)]);
  const [onceTime, time] = await inTurns(
    RUNS,
    calls.map((args) => () => timeKubefit(args, [0, 1])),
  );
  const [onceMemory, memory] = calls.map((args) => peakOfKubefit(args, [0, 1]));
  const ratios = [time / onceTime, memory / onceMemory];
  rows.push([
    name,
    ms(time),
    `${rounded(ratios[0])}×`,
    megabytes(memory),
    `${rounded(ratios[1])}×`,
    verdict(Math.max(...ratios) <= GOAL),
  ]);
}
printTable([['CHECK OF', 'TIME', 'AGAINST A TENTH', 'MEMORY', 'AGAINST A TENTH', `GOAL ${GOAL}×`], ...rows]);
