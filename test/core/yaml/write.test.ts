import { readFileSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { mapChildren, setIn } from '../../../server/src/core/model/access';
import { fromPlain } from '../../../server/src/core/model/plain';
import { applyEdits } from '../../../server/src/core/text/edit';
import { YamlFile } from '../../../server/src/core/yaml/file';
import { readValues } from '../../../server/src/core/yaml/values';
import { inlineAliases, rewriteText } from '../../../server/src/core/yaml/write/rewrite';
import { shareRepeats } from '../../../server/src/core/yaml/write/share';
import { FUZZ_SCALE, FUZZ_SEED, Random } from '../../support/random';
import { projectPath } from '../../support/tools';

const EXAMPLE = readFileSync(projectPath('examples/ferries-crd.yaml'), 'utf8');
const rewritten = (text: string, root) => applyEdits(text, rewriteText(text, root));

/** Changes about `share` of the places, each on its own, so that copies come to differ. */
function scattered(random: Random, value, share: number) {
  return mapChildren(value, (inner) => {
    if (!random.chance(share)) return scattered(random, inner, share);
    return random.pick([undefined, fromPlain('other'), fromPlain({ kept: ['two\nlines'] })]);
  });
}

describe.each(['\r', '\r\n'])('a file whose lines end in %j', (lineBreak) => {
  const saved = (text: string) => text.replaceAll('\n', lineBreak);

  it('is rewritten as one with line feeds is', () => {
    const random = new Random(FUZZ_SEED);
    const json = JSON.stringify({ a: { b: [1, { c: 'd' }], e: { f: 1, g: 2 } }, h: 'i' }, undefined, 2);
    for (let run = 0; run < 8 * FUZZ_SCALE; run++) {
      for (const [text, share] of [
        [EXAMPLE, 0.002],
        [json, 0.2],
      ] as const) {
        const root = scattered(random, readValues(text)[0], share);
        expect(rewritten(saved(text), root)).toBe(saved(rewritten(text, root)));
      }
    }
  });

  it('has its aliases written out and put back in the same way', () => {
    const roundTrip = (text: string) => {
      const file = YamlFile.read(text);
      const inlined = applyEdits(text, inlineAliases(file, file.documents[0]));
      const again = YamlFile.read(inlined);
      const sharing = { isWorthIt: ({ bytes }) => bytes > 200, namesFor: () => ['part'] };
      return [inlined, applyEdits(inlined, shareRepeats(again, again.documents[0], sharing))];
    };
    expect(roundTrip(saved(EXAMPLE))).toEqual(roundTrip(EXAMPLE).map(saved));
  });
});

it.each(['\r\r\n', '\x85', '\u2028'])('rewrites a file whose lines end in %j', (lineBreak) => {
  const text = 'a:\n  b: 1\n  c:\n    - d\n  e: 2\nf: 3\n'.replaceAll('\n', lineBreak);
  const root = fromPlain({ a: { b: { g: 1 }, e: 2, h: [1] } });
  expect(readValues(rewritten(text, root))).toEqual([root]);
});

describe('copies that are still equal after a change', () => {
  const long = 'x'.repeat(80);

  it('stay aliases inside a copy that has come to differ', () => {
    const text = `a: &a\n  kept:\n    text: ${long}\n  count: 1\nb: *a\n`;
    expect(rewritten(text, setIn(readValues(text)[0], ['b', 'count'], fromPlain(2)))).toBe(
      `a: &a\n  kept: &a-kept\n    text: ${long}\n  count: 1\nb:\n  kept: *a-kept\n  count: 2\n`,
    );
  });

  it('stay aliases where a merge is undone', () => {
    const text = `a: &a\n  text: ${long}\n  count: 1\nb:\n  <<: *a\n`;
    expect(rewritten(text, setIn(readValues(text)[0], ['b', 'count'], undefined))).toBe(
      `a: &a\n  text: &a-text ${long}\n  count: 1\nb:\n  text: *a-text\n`,
    );
  });

  it('are left as they are where the author wrote them out', () => {
    const text = `a: &a {count: 1}\nb: *a\nc: ${long}\nd: ${long}\n`;
    expect(rewritten(text, setIn(readValues(text)[0], ['b', 'count'], fromPlain(2)))).toContain(
      `c: ${long}\nd: ${long}\n`,
    );
  });

  it('read back as meant, however the changes are scattered', () => {
    const random = new Random(FUZZ_SEED);
    const merging = EXAMPLE.replace(/^( *)(fuelFlow|generator): (\*\w+)/gm, '$1$2:\n$1  <<: $3');
    const flow = EXAMPLE.replace('docking: *range', 'docking: [*range]').replace(
      'moored: *range',
      'moored: {<<: *range}',
    );
    for (let run = 0; run < 45 * FUZZ_SCALE; run++) {
      const text = random.pick([EXAMPLE, merging, flow]);
      const root = scattered(random, readValues(text)[0], random.pick([0.001, 0.01, 0.05]));
      expect(readValues(rewritten(text, root))[0] === root).toBe(true);
    }
  });
});
