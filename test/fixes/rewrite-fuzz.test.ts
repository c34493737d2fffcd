import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { mapChildren, setIn } from '../../server/src/core/model/access';
import { fromPlain } from '../../server/src/core/model/plain';
import { applyEdits } from '../../server/src/core/text/edit';
import { readValues } from '../../server/src/core/yaml/values';
import { printYaml } from '../../server/src/core/yaml/write/print';
import { RewriteError, rewriteText } from '../../server/src/core/yaml/write/rewrite';
import { FUZZ_SCALE, FUZZ_SEED } from '../support/random';
import { plainValue, writtenInAnyStyle } from './arbitraries';

function changed(text, ...changes) {
  const root = changes.reduce(
    (value, [path, plain]) =>
      setIn(
        value,
        path.split('.').map((step) => (/^\d+$/.test(step) ? Number(step) : step)),
        plain === undefined ? undefined : fromPlain(plain),
      ),
    readValues(text)[0],
  );
  return applyEdits(text, rewriteText(text, root));
}

describe('rewriting a document', () => {
  it.each([
    [
      'keeps comments and quoting',
      "# top\nb: 'x' # why\n# about a\na: 1\n",
      [['b', 'y z']],
      "# top\nb: 'y z' # why\n# about a\na: 1\n",
    ],
    [
      'quotes what YAML 1.1 would misread',
      'a: x\n',
      [
        ['a', 'no'],
        ['on', '010'],
      ],
      'a: "no"\n"on": "010"\n',
    ],
    ['removes whole lines', 'a: 1\nb: |-\n  x\n  y\n# stays\nc: 3\n', [['b']], 'a: 1\n# stays\nc: 3\n'],
    ['removes the key on a dash', 'l:\n- a: 1\n  b: 2\n', [['l.0.a']], 'l:\n- b: 2\n'],
    ['leaves an empty mapping', 'a: # note\n  b: 1\nc: 2\n', [['a.b']], 'a: {} # note\nc: 2\n'],
    ['keeps sorted keys sorted', 'a: 1\nc: 3\n', [['b', 2]], 'a: 1\nb: 2\nc: 3\n'],
    [
      'follows indentation and line ends',
      'z:\r\n    l:\r\n    - 1\r\na: 1',
      [['m', { k: ['v'] }]],
      'z:\r\n    l:\r\n    - 1\r\na: 1\r\nm:\r\n    k:\r\n    - v',
    ],
    [
      'shortens folded text in place',
      'a: One two\n  three. Four\n  five.\n',
      [['a', 'One two three.']],
      'a: One two\n  three.\n',
    ],
    ['keeps a literal block', 'a: |-\n    One\n    two. Three.\n', [['a', 'One\ntwo.']], 'a: |-\n    One\n    two.\n'],
    ['edits flow style', 'a: {b: 1, c: [x, y2]}\n', [['a.b'], ['a.c.2', 'z']], 'a: {c: [x, y2, z]}\n'],
    [
      'edits JSON',
      '{\n\t"a": "\\u003c. b",\n\t"b": 2\n}\n',
      [['a', '<.'], ['b'], ['c', { d: 'no' }]],
      '{\n\t"a": "\\u003c.",\n\t"c": {\n\t\t"d": "no"\n\t}\n}\n',
    ],
    ['edits compact JSON', '{"a":1,"b":2}', [['a'], ['c', [1, 2]]], '{"b":2,"c":[1,2]}'],
    [
      'writes out an alias that alone changes',
      'a: &x\n  q: 1\n  p: 2\nb: *x\nc: *x\n',
      [['b.p', 3]],
      'a: &x\n  q: 1\n  p: 2\nb:\n  q: 1\n  p: 3\nc: *x\n',
    ],
    [
      'spares the users of an anchor',
      'a: &x\n  p: 1\nb: *x\nc: *x\n',
      [['a.p', 2]],
      'a: &x\n  p: 2\nb: &x-2\n  p: 1\nc: *x-2\n',
    ],
    [
      'keeps an alias that changes with its anchor',
      'a: &x\n  p: 1\nb: *x\n',
      [
        ['a.p', 2],
        ['b.p', 2],
      ],
      'a: &x\n  p: 2\nb: *x\n',
    ],
    [
      'overrides a merged key',
      'a: &x {p: 1, q: 2}\nb:\n  <<: *x\n',
      [['b.p', 3]],
      'a: &x {p: 1, q: 2}\nb:\n  <<: *x\n  p: 3\n',
    ],
    [
      'undoes a merge to remove a key',
      'a: &x {p: 1, q: 2}\nb:\n  <<: *x\n',
      [['b.p']],
      'a: &x {p: 1, q: 2}\nb:\n  q: 2\n',
    ],
  ])('%s', (_, before, changes, after) => {
    expect(changed(before, ...changes)).toBe(after);
  });

  it('starts a settings file after its comments', () => {
    expect(
      applyEdits(
        '# mine',
        rewriteText('# mine', fromPlain({ a: [{ b: 1, match: 'x' }], version: 1 }), {
          leadingKeys: ['version', 'match'],
        }),
      ),
    ).toBe('# mine\nversion: 1\na:\n  - match: x\n    b: 1\n');
  });

  it('refuses text that does not parse', () => {
    expect(() => rewriteText('a: [', fromPlain({ a: 1 }))).toThrow(RewriteError);
  });

  it('lets no empty line slip into a |+ scalar when the entry after it goes', () => {
    const text = 'a:\n  b: |+\n    kept\n  c: 1\n\n  d: 2\n\ne: 3\n';
    expect(applyEdits(text, rewriteText(text, fromPlain({ a: { b: 'kept\n' }, e: 3 })))).toBe(
      'a:\n  b: |+\n    kept\ne: 3\n',
    );
  });

  it('keeps the empty line of a |+ scalar that comes to stand last', () => {
    const text = 'a: |+\n  kept\n\nb: 1';
    expect(applyEdits(text, rewriteText(text, fromPlain({ a: 'kept\n\n' })))).toBe('a: |+\n  kept\n\n');
  });

  it('removes the lines of spaces in an empty scalar with it', () => {
    const text = 'a: |\n  text\nb: |-\n     \nc: 1\n';
    expect(applyEdits(text, rewriteText(text, fromPlain({ a: 'text\n', c: 1 })))).toBe('a: |\n  text\nc: 1\n');
  });

  it('prints any value so that it reads back', () => {
    fc.assert(
      fc.property(plainValue, (plain) => readValues(printYaml(fromPlain({ plain })))[0] === fromPlain({ plain })),
      { seed: 1, numRuns: 500 },
    );
  });

  it('makes any change to a document in any style', () => {
    const changes = fc.infiniteStream(
      fc.oneof(
        { weight: 6, arbitrary: fc.constant('keep') },
        fc.constant('drop'),
        fc.constant('cut'),
        fc.record({ put: plainValue }),
        fc.record({ add: plainValue }),
      ),
      { noHistory: true },
    );
    const mutate = (value, next) =>
      mapChildren(value, (item) => {
        const change = next();
        if (change === 'drop') return undefined;
        if (change === 'cut' && item.kind === 'string')
          return fromPlain([...item.value].slice(0, item.value.length / 2).join(''));
        if (change.put !== undefined) return fromPlain(change.put);
        const inner = mutate(item, next);
        if (change.add === undefined || !inner.values) return inner;
        return setIn(
          setIn(fromPlain({}), ['in'], inner),
          ['in', inner.keys ? 'm' : inner.values.length],
          fromPlain(change.add),
        ).values[0];
      });
    fc.assert(
      fc.property(
        writtenInAnyStyle(fc.dictionary(fc.constantFrom('a', 'b', 'c', 'z'), plainValue, { minKeys: 1 })),
        changes,
        (text, stream) => {
          const root = mutate(readValues(text)[0], () => stream.next().value);
          expect(readValues(applyEdits(text, rewriteText(text, root)))[0]).toBe(root);
        },
      ),
      { seed: FUZZ_SEED, numRuns: 600 * FUZZ_SCALE },
    );
  });
});
