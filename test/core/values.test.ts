import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { duplicatesOf } from '../../server/src/core/measure/duplicates';
import { toPointer } from '../../server/src/core/model/path';
import { fromPlain, toJson } from '../../server/src/core/model/plain';
import { TextBuffer } from '../../server/src/core/text/buffer';
import { Random } from '../support/random';

const seeded = { seed: 1, numRuns: 300 };

describe('values', () => {
  it('know the size of their JSON, and of that JSON inside a string', () => {
    const text = fc.string({ unit: fc.constantFrom(...'a"\\<>&\n\b\x01\x7fé\u2028日', '🥨') });
    fc.assert(
      fc.property(fc.oneof(fc.jsonValue(), fc.dictionary(text, text)), (plain) => {
        const value = fromPlain(plain);
        const json = toJson(value);
        expect(value.bytes).toBe(Buffer.byteLength(json));
        expect(value.bytes + value.escapes + 2).toBe(Buffer.byteLength(JSON.stringify(json)));
      }),
      seeded,
    );
  });

  it('are one object when equal, whatever the order of their keys', () => {
    expect(fromPlain({ a: [1, { b: null }], c: 'x' })).toBe(fromPlain({ c: 'x', a: [1, { b: null }] }));
    expect(fromPlain({ a: '1' })).not.toBe(fromPlain({ a: 1 }));
  });
});

describe('duplicates', () => {
  /** The definition, word for word, on plain data. */
  function byDefinition(root) {
    const seen = new Set();
    const again = new Set<string>();
    const places = new Map();
    let repeatedBytes = 0;
    const walk = (plain, pointer, isCounted) => {
      const json = JSON.stringify(plain);
      if (typeof plain !== 'object' || json.length < 1024) return;
      places.set(json, [...(places.get(json) ?? []), pointer]);
      const isRepeat = isCounted && seen.has(json);
      if (isRepeat) repeatedBytes += json.length;
      if (isRepeat) again.add(json);
      seen.add(json);
      for (const [key, inner] of Object.entries(plain)) walk(inner, `${pointer}/${key}`, isCounted && !isRepeat);
    };
    walk(root, '', true);
    return {
      repeatedBytes,
      groups: [...again].map((json) => `${json.length} ${places.get(json).length} ${places.get(json).sort()}`).sort(),
    };
  }

  it('are what the interface defines', () => {
    const random = new Random(3);
    let repeated = 0;
    for (let run = 0; run < 100; run++) {
      const pool = ['x'.repeat(600), 'y'.repeat(1100), 1];
      for (let step = 0; step < 7; step++)
        pool.push(
          random.chance(0.5)
            ? random.some(1, 3, () => random.pick(pool))
            : { a: random.pick(pool), b: random.pick(pool) },
        );
      const duplicates = duplicatesOf(fromPlain(pool));
      const groups = duplicates.groups
        .map(({ value, count }) => `${value.bytes} ${count} ${duplicates.pathsOf(value).map(toPointer).sort()}`)
        .sort();
      expect({ repeatedBytes: duplicates.repeatedBytes, groups }).toEqual(byDefinition(pool));
      repeated += groups.length;
    }
    expect(repeated).toBeGreaterThan(100);
  });
});

it('a text buffer follows edits across its chunks', () => {
  const random = new Random(5);
  const lines = (count) =>
    random.some(count, count, () => 'x'.repeat(random.below(80)) + random.pick(['\n', '\r\n', '\r'])).join('');
  let text = lines(3000);
  let buffer = TextBuffer.of(text);
  for (let step = 0; step < 100; step++) {
    const start = random.below(text.length + 1);
    const edit = {
      start,
      end: Math.min(text.length, start + random.pick([0, 1, 30_000])),
      text: lines(random.pick([0, 1, 800])),
    };
    text = text.slice(0, edit.start) + edit.text + text.slice(edit.end);
    buffer = buffer.edit(edit);
    expect(buffer.toString() === text).toBe(true);
    const offset = text.indexOf('x', random.below(text.length)) + 1;
    const before = text.slice(0, offset).split(/\r\n?|\n/);
    const position = { line: before.length - 1, character: before.at(-1).length };
    expect(buffer.positionAt(offset)).toEqual(position);
    expect(buffer.offsetAt(position)).toBe(offset);
  }
});
