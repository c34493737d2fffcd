/** What the cost of validation rules adds to a keystroke in Istio's CRDs. */
import { readFileSync } from 'node:fs';
import { LspClient, uriOf } from '../test/support/lsp-client';
import { Random } from '../test/support/random';
import { editsOf } from './edits';
import { corpusPath, elapsed, KUBEFIT, median, printTable, rounded, verdict } from './measuring';

const ANSWERS = ['textDocument/publishDiagnostics', 'kubefit/sizes'];
const PAIRS = 150;
const GOAL = 1.5;

const file = corpusPath('../cel/istio-crds.yaml');
const text = readFileSync(file, 'utf8');
const uri = uriOf(file);

async function opened(content: string) {
  const client = await new LspClient([KUBEFIT, 'lsp', '--stdio'], {}).start();
  let version = 0;
  const send = (method: string, params: object) => {
    for (const answer of ANSWERS) client.forget(answer, uri);
    return elapsed(() =>
      Promise.all([client.notify(method, params), ...ANSWERS.map((answer) => client.until(answer, uri))]),
    );
  };
  await send('textDocument/didOpen', { textDocument: { uri, languageId: 'yaml', version, text: content } });
  const type = (edit: object) =>
    send('textDocument/didChange', { textDocument: { uri, version: ++version }, contentChanges: [edit] });
  return { client, type };
}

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
  await opened(text),
  await opened(text.replaceAll('x-kubernetes-validations', 'x-kubernetes-validationz')),
];
const rows = [['KEYSTROKE, MEDIAN', 'WITH RULES', 'WITHOUT', 'RATIO', 'GOAL', '']];
for (const [name, sort] of Object.entries(sorts)) {
  const times = servers.map((): number[] => []);
  // In turns, so that a machine whose speed drifts treats both alike.
  for (const edit of random.some(PAIRS, PAIRS, sort).flat()) {
    for (const [index, { type }] of servers.entries()) times[index].push(await type(edit));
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
