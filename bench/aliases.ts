/** Keystrokes in text that is harder to read in part, against the plain form of the same object. */
import { readFileSync } from 'node:fs';
import { parse } from 'yaml';
import { Random } from '../test/support/random';
import { insertionAndUndo } from './edits';
import { largestCrd } from './inputs';
import { atMost, inTurns, median, printRatios, scratchFolder, timeKubefit, write } from './measuring';
import { OWN, opened } from './servers';

const [ROUNDS, PAIRS] = [7, 10];
const GOAL = 2;

const folder = scratchFolder();
const extractedFile = write(folder, 'extracted.yaml', largestCrd);
timeKubefit(['fix', '--extract', '--write', extractedFile], [0, 1]);
const json = `${JSON.stringify(parse(largestCrd), undefined, 2)}\n`;
const IN_YAML = /^ *description: (?:&\S+ )?[A-Z]/;
const IN_JSON = /^ *"description": "[A-Z]/;

/** `typed` gives what goes after the start of a description. */
const CASES: [name: string, text: string, place: RegExp, typed: (letter: string) => string][] = [
  ['plain.yaml', largestCrd, IN_YAML, (letter) => letter],
  ['aliases.yaml', readFileSync(extractedFile, 'utf8'), IN_YAML, (letter) => letter],
  ['plain.json', json, IN_JSON, (letter) => letter],
  ['broken.json', json, IN_JSON, (letter) => `"${letter}`],
  ['braces.yaml', json.replace(/\n}\n$/, ',\n}\n'), IN_JSON, (letter) => letter],
];

const sessions = [];
for (const [name, text, place, typed] of CASES) {
  const random = new Random(1);
  const places = text
    .split('\n')
    .flatMap((line, index) => (place.test(line) ? [[index, place.exec(line)[0].length]] : []));
  const pair = () => insertionAndUndo(...random.pick(places), typed(String.fromCharCode(97 + random.below(26))));
  const { client, type } = await opened(OWN, write(folder, name, text), text, { settling: 0 });
  sessions.push({ client, measure: async () => median(await type(random.some(PAIRS, PAIRS, pair).flat())) });
}
const [plain, aliases, plainJson, brokenJson, braces] = await inTurns(
  ROUNDS,
  sessions.map(({ measure }) => measure),
);
for (const { client } of sessions) client.stop();

printRatios([
  atMost('Keystroke after --extract, against the file without aliases', aliases, plain, GOAL),
  atMost('Keystroke that breaks or mends JSON, against one that does not', brokenJson, plainJson, GOAL),
  atMost('Keystroke in YAML that starts with {, against that JSON', braces, plainJson, GOAL),
]);
