import { readFileSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { DEFAULT_LIMITS } from '../../../server/src/core/measure/limits';
import { summarize } from '../../../server/src/report/summary';
import { RULES } from '../../../server/src/rules/all';
import { judge } from '../../../server/src/rules/judge';
import { EarlierBlocks } from '../../../server/src/core/yaml/earlier-blocks';
import { YamlFile } from '../../../server/src/core/yaml/file';
import { manifestOf } from '../../../server/src/core/yaml/objects';
import { Refusal, attempt, type SyntaxNode } from '../../../server/src/core/yaml/syntax';
import { readYamlTree } from '../../../server/src/core/yaml/tree';
import { FUZZ_SCALE, FUZZ_SEED, Random } from '../../support/random';
import { describeWith, projectPath, sharedPath } from '../../support/tools';
import { NOISE, YamlGenerator } from './yaml-generator';

const POLICY = {
  apply: ['client-side'],
  applySource: 'the test',
  limits: DEFAULT_LIMITS,
  warnAt: 0.5,
  silence: [],
  hasRecordedFit: false,
  choices: { setting: () => undefined, flag: () => undefined },
} as const;

function sameNode(a: SyntaxNode, b: SyntaxNode) {
  if (a.style !== b.style || a.length !== b.length || a.indent !== b.indent || a.entries.length !== b.entries.length)
    return false;
  if (a.properties?.lead !== b.properties?.lead || a.alias?.targetStart !== b.alias?.targetStart) return false;
  if (a.plainVisits !== b.plainVisits || a.alias?.target.length !== b.alias?.target.length) return false;
  return a.entries.every((entry, index) => {
    const other = b.entries[index];
    return (
      ['start', 'keyLength', 'headLength', 'key', 'merges', 'valueOffset'].every(
        (field) => entry[field] === other[field],
      ) && sameNode(entry.node, other.node)
    );
  });
}

function expectSameReading(edited: YamlFile, fresh: YamlFile, story: () => string) {
  const outline = ({ documents }: YamlFile) =>
    JSON.stringify(
      documents.map(({ start, end, refusal, tree }) => [
        start,
        end,
        refusal ?? [tree.rootStart, tree.isJson, tree.hasAliases, tree.silencers],
      ]),
    );
  if (outline(edited) !== outline(fresh)) expect(outline(edited), story()).toBe(outline(fresh));
  const agree = fresh.documents.every(
    ({ tree }, index) =>
      !tree ||
      (tree.root.value === edited.documents[index].tree.root.value &&
        sameNode(tree.root, edited.documents[index].tree.root)),
  );
  expect(agree, agree ? '' : story()).toBe(true);
}

const LINKS = ['*a', '*b-1', '&a ', '&b-1 ', '<<: *a', '<<: [*c_2, *a]', '*range', '&range ', '*sensor', '<<: *engine'];
const JSON_NOISE = [
  '"',
  ',',
  ',',
  'tru',
  'e',
  '"k": 1,',
  '\\/',
  '\\ud83e',
  '1.0',
  '-0',
  '1e400',
  '}',
  ']',
  '{}',
  '[',
  '\n',
  '#',
  '\t',
  '\x85',
];

/** Where a value or an entry starts, which is where an alias or an anchor does not just break the text. */
function tokenStart(text: string, from: number) {
  const at = text.slice(from, from + 200).search(/(?<=: |- |\n +)\S/);
  return at < 0 ? from : from + at;
}

function randomEdit(random: Random, text: string) {
  const start = random.below(text.length + 1);
  const lineStart = (offset: number) => text.lastIndexOf('\n', offset - 1) + 1;
  const reach = random.pick([40, 400, 4000]);
  const source = random.below(text.length);
  switch (random.below(8)) {
    case 6:
    case 7: {
      if (text.startsWith('{')) return { start, end: start, text: random.pick(JSON_NOISE) };
      const at = tokenStart(text, start);
      const link = random.pick(LINKS);
      return { start: at, end: link.startsWith('&') ? at : at + text.slice(at).search(/\n|$/), text: link };
    }
    case 0:
      return { start, end: start, text: random.pick(NOISE) };
    case 1:
      return { start, end: Math.min(text.length, start + 1 + random.below(4)), text: '' };
    case 2:
      return {
        start: lineStart(start),
        end: Math.max(lineStart(start), lineStart(start + random.below(reach))),
        text: '',
      };
    case 3:
      return {
        start: lineStart(start),
        end: lineStart(start),
        text: text
          .slice(lineStart(random.chance(0.7) ? start : source), lineStart(source + reach))
          .slice(0, reach)
          .replace(/[^\n]*$/, ''),
      };
    case 4:
      return {
        start: lineStart(start),
        end: lineStart(start),
        text: `${/^ */.exec(text.slice(lineStart(start)))[0]}${random.pick(['added: 1', '- item', '# note', 'half', 'q: "open', ''])}\n`,
      };
    default:
      return { start, end: start, text: 'x' };
  }
}

/** Edits at random. What breaks the text is mostly undone, at once or after further edits, so that it stays worth reading. */
function exercise(
  random: Random,
  original: string,
  count: number,
  also: (edited: YamlFile, fresh: YamlFile) => void = () => {},
) {
  let text = original;
  let file = YamlFile.read(text);
  const undo = [];
  for (let step = 0; step < count; step++) {
    const isUndo = undo.length > 0 && random.chance(0.7);
    const edit = isUndo ? undo.pop() : randomEdit(random, text);
    const before = text;
    text = text.slice(0, edit.start) + edit.text + text.slice(edit.end);
    file = file.edit(edit);
    const fresh = YamlFile.read(text);
    expect(file.text.toString() === text).toBe(true);
    expectSameReading(file, fresh, () =>
      JSON.stringify({
        edit,
        before: before.length < 2000 ? before : before.slice(Math.max(0, edit.start - 300), edit.end + 300),
      }),
    );
    const wasJson = original.startsWith('{"') || original.startsWith('{\n "');
    if (fresh.documents.every(({ refusal, tree }) => !refusal && (tree.isJson || !wasJson))) {
      undo.length = 0;
      also(file, fresh);
    } else if (!isUndo) {
      undo.push({ start: edit.start, end: edit.start + edit.text.length, text: before.slice(edit.start, edit.end) });
    }
  }
}

describe('after any edit, the reading equals a fresh one', () => {
  it('in generated YAML', () => {
    const random = new Random(FUZZ_SEED);
    for (let run = 0; run < 120 * FUZZ_SCALE; run++) {
      const generator = new YamlGenerator(random, random.chance(0.6));
      const text = random.some(1, 3, () => generator.body() + generator.body().replace('spec', 'more')).join('---\n');
      exercise(random, random.chance(0.15) ? text.replaceAll('\n', '\r\n') : text, 30);
    }
  });

  it('in a document of nested aliases, near the share that kubectl allows', () => {
    const random = new Random(FUZZ_SEED);
    const example = readFileSync(projectPath('examples/ferries-crd.yaml'), 'utf8');
    for (let run = 0; run < 25 * FUZZ_SCALE; run++) exercise(random, example, 40);
  });

  it('in YAML that starts with a brace', () => {
    const random = new Random(FUZZ_SEED);
    const json = JSON.stringify({ a: [1, { b: 'text' }], c: { d: { e: 1, f: 2 }, g: [true] }, h: 'i' }, undefined, 2);
    const faults = [json.replace('"a"', 'a'), json.replace('"f": 2', '"f": 2,'), json.replace('"i"', '&a i # c')];
    for (let run = 0; run < 40 * FUZZ_SCALE; run++)
      exercise(
        random,
        random.pick(['', '', '\n']) + random.pick(faults) + random.pick(['', '\n', '\n---\nk: [v]\n']),
        30,
      );
  });

  it('in JSON', () => {
    const random = new Random(FUZZ_SEED);
    const object = JSON.stringify(
      { a: [1, { b: 'text', c: [[], {}, null] }], d: { e: { f: 1.5, g: 'é\n' } } },
      undefined,
      1,
    );
    for (let run = 0; run < 40 * FUZZ_SCALE; run++)
      exercise(random, random.some(1, random.pick([1, 1, 3]), () => object).join('\n') + random.pick(['', '\n']), 30);
  });
});

describe('a keystroke reads only a few nodes', () => {
  const items = Array.from({ length: 500 }, (_, index) => ({ name: `item-${index}`, on: true }));
  const json = `${JSON.stringify({ items, last: true }, undefined, 2)}\n`;
  const aliased = `first: &a {text: x}\nitems:\n${items.map(({ name }) => `- name: ${name}\n  <<: *a\n`).join('')}`;

  /** Types each text after its marker, and tells whether the first item's node has outlived all that. */
  function keepsNodes(text: string, ...typed: [marker: string, text: string, removed?: number][]) {
    let file = YamlFile.read(text);
    const firstName = ({ documents: [{ tree }] }) =>
      tree.root.entries.find(({ key }) => key === 'items').node.entries[0].node.entries[0].node;
    const before = firstName(file);
    for (const [marker, added, removed = 0] of typed) {
      const start = file.text.toString().indexOf(marker) + marker.length;
      file = file.edit({ start, end: start + removed, text: added });
      expectSameReading(file, YamlFile.read(file.text.toString()), () => marker);
    }
    return firstName(file) === before;
  }

  it('among aliases, and in their anchor', () => {
    expect(keepsNodes(aliased, ['item-250', 'x'], ['text: ', 'y'], ['first: &', 'b'], ['first: &', '', 1])).toBe(true);
  });

  it('in JSON that is YAML for a moment, then broken, then mended', () => {
    const at = '"item-250"';
    expect(keepsNodes(json, [at, ', "a": tru'], ['"a": tru', 'e'], [at, '"'], [at, '', 1], ['"last": ', '1', 4])).toBe(
      true,
    );
  });

  it.each([
    ['before', json.replace('"items"', 'items')],
    ['after', json.replace('"last"', 'last')],
  ])('in YAML that starts with a brace, and stops being JSON %s the place', (_, text) => {
    const at = '"item-250"';
    expect(keepsNodes(text, ['item-25', 'x'], [at, ', a: b'], [at, '"'], [at, '', 1], [at, '', 6])).toBe(true);
  });
});

it('a block that is written again reads as it would the first time, whatever follows it', () => {
  const random = new Random(FUZZ_SEED);
  const endings = [
    '',
    '',
    '',
    '\n',
    '    more\n',
    '  more: 1\n',
    '        more\n',
    '# note\n',
    '    # note\n',
    ' - item\n',
    '\t\n',
  ];
  let reused = 0;
  for (let run = 0; run < 1500 * FUZZ_SCALE; run++) {
    const last = random.pick([
      '',
      'last: plain\n',
      'last: |+\n  kept\n',
      'last: >\n',
      'last:\n',
      'last:\n- 1\n',
      'last: 1 # kubefit:ignore near-limit\nz: 1\n',
      '<<: {m: 1}\n',
    ]);
    const block =
      `first: ${'x'.repeat(random.below(200))}\n${new YamlGenerator(random, random.chance(0.3)).body()}${last}`.replace(
        /^(?=.)/gm,
        '  ',
      );
    const text = `${['a', 'b', 'c'].map((key) => `${key}:\n${block}${random.pick(endings)}`).join('')}end: 1\n`;
    const [quick, slow] = [new EarlierBlocks(), undefined].map((earlier) =>
      attempt(() => readYamlTree(text, { earlierBlocks: earlier })),
    );
    if (quick instanceof Refusal || slow instanceof Refusal) {
      expect([quick.offset, quick.message], text).toEqual([slow.offset, slow.message]);
      continue;
    }
    expect(
      [quick.root.value === slow.root.value, sameNode(quick.root, slow.root), quick.nodesRead, quick.silencers],
      text,
    ).toEqual([true, true, slow.nodesRead, slow.silencers]);
    if (new Set(quick.root.entries.map(({ node }) => node)).size < quick.root.entries.length) reused++;
  }
  expect(reused).toBeGreaterThan(30);
});

describeWith(['shared'], 'after any edit of a real file, the analysis equals a fresh one', () => {
  const analysis = (file: YamlFile) =>
    manifestOf('file', file)
      .objects.map((object) => judge(object, POLICY, RULES))
      .map((report) => ({ ...summarize(report), findings: report.findings }));

  it.each([
    'kubebuilder-cronjob-too-long.yaml',
    'prometheus-crd.json',
    'cilium-network-policy.yaml',
    'otel-demo-grafana-configmap-too-long.yaml',
  ])('%s', (name) => {
    let compared = 0;
    exercise(
      new Random(FUZZ_SEED),
      readFileSync(sharedPath('corpus', name), 'utf8'),
      40 * FUZZ_SCALE,
      (edited, fresh) => {
        expect(analysis(edited)).toEqual(analysis(fresh));
        compared++;
      },
    );
    expect(compared).toBeGreaterThan(10);
  });

  it.each([
    'prowjob-current.yaml',
    'prometheus-crd.json',
    'grafana-dashboards-configmaplist.yaml',
    'argocd-install.yaml',
  ])('reading %s in steps equals reading it at once', (name) => {
    const text = readFileSync(sharedPath('corpus', name), 'utf8');
    const steps = YamlFile.readInSteps(text);
    let step = steps.next();
    while (!step.done) step = steps.next();
    expectSameReading(step.value, YamlFile.read(text), () => name);
  });
});
