/** What the cost of validation rules adds to a keystroke in Istio's CRDs. */
import { readFileSync } from 'node:fs';
import { Random } from '../test/support/random';
import { editsOf } from './edits';
import { corpusPath, median, printTable, rounded, verdict } from './measuring';
import { OWN, opened } from './servers';

const PAIRS = 150;
const GOAL = 1.5;

const file = corpusPath('../cel/istio-crds.yaml');
const text = readFileSync(file, 'utf8');

/** A digit more, and then less, in a number that matches. */
function inNumber(pattern: RegExp, random: Random) {
  const places = text.split('\n').flatMap((content, line) => {
    const character = pattern.exec(content)?.[0].length;
    return character === undefined ? [] : [{ line, character }];
  });
  return () => {
    const start = random.pick(places);
    const end = { ...start, character: start.character + 1 };
    return [
      { range: { start, end: start }, text: String(random.below(10)) },
      { range: { start, end }, text: '' },
    ];
  };
}

const random = new Random(1);
const sorts = {
  'In a description': editsOf(text, random).inText,
  'In a rule': inNumber(/^ *(?:- )?rule: .*?[ '(][1-9]/, random),
  'In a bound': inNumber(/^ *max(?:Items|Length|Properties): [1-9]/, random),
};
// Under a key of the same length that means nothing, the rules are so many bytes and no more.
const servers = [
  await opened(OWN, file, text, { settling: 0 }),
  await opened(OWN, file, text.replaceAll('x-kubernetes-validations', 'x-kubernetes-validationz'), { settling: 0 }),
];
const rows = [['KEYSTROKE, MEDIAN', 'WITH RULES', 'WITHOUT', 'RATIO', 'GOAL', '']];
for (const [name, sort] of Object.entries(sorts)) {
  const times = servers.map((): number[] => []);
  // In turns, so that a machine whose speed drifts treats both alike.
  for (const edit of random.some(PAIRS, PAIRS, sort).flat()) {
    for (const [index, { type }] of servers.entries()) times[index].push(...(await type([edit])));
  }
  const [own, bare] = times.map(median);
  rows.push([
    name,
    `${rounded(own)} ms`,
    `${rounded(bare)} ms`,
    rounded(own / bare),
    `at most ${GOAL}`,
    verdict(own / bare <= GOAL),
  ]);
}
for (const { client } of servers) client.stop();
printTable(rows);
