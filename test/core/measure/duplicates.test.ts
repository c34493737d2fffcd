import { describe, expect, it } from 'vitest';
import { duplicatesOf } from '../../../server/src/core/measure/duplicates';
import { nameOf } from '../../../server/src/core/measure/fields';
import { leadingRepeatsOf, repeatsOf } from '../../../server/src/core/measure/repeats';
import { fromPlain } from '../../../server/src/core/model/plain';

/** A list of this many bytes of JSON. */
const part = (bytes: number, letter = 'x') => [letter.repeat(bytes - '[""]'.length)];
const groupsOf = (plain: object) => {
  const duplicates = duplicatesOf(fromPlain(plain));
  return duplicates.groups.map(({ value, count }) => [
    value.bytes,
    count,
    duplicates.pathsOf(value).map((path) => path.join('.')),
  ]);
};

describe('duplicates', () => {
  it('are mappings and lists of 1,024 bytes or more', () => {
    const text = 'x'.repeat(2000);
    expect(groupsOf({ a: part(1023), b: part(1023), c: text, d: text })).toEqual([]);
    expect(groupsOf({ a: part(1024), b: part(1024) })).toEqual([[1024, 2, ['a', 'b']]]);
  });

  it('count every occurrence, though a repeat is not entered, and come with the most waste first', () => {
    const [small, large] = [part(2000), part(3000, 'y')];
    const plain = { a: large, b: large, c: [small], d: [small], e: small };
    expect(groupsOf(plain)).toEqual([
      [2000, 3, ['c.0', 'd.0', 'e']],
      [3000, 2, ['a', 'b']],
      [2002, 2, ['c', 'd']],
    ]);
    const duplicates = duplicatesOf(fromPlain(plain));
    expect(duplicates.repeatedBytes).toBe(3000 + 2002 + 2000);
    expect([small, part(5)].map((each) => duplicates.countOf(fromPlain(each)))).toEqual([3, 1]);
    expect(duplicates.pathsOf(fromPlain(small), 2)).toHaveLength(2);
  });
});

describe('repeats', () => {
  const struct = (properties: object) => ({ type: 'object', properties });
  const leaf = (key: string) => struct({ [key]: { description: 'x'.repeat(1100) } });
  const namesIn = (properties: object) => {
    const versions = [{ name: 'v1', schema: { openAPIV3Schema: struct(properties) } }];
    const crd = { apiVersion: 'apiextensions.k8s.io/v1', kind: 'CustomResourceDefinition', spec: { versions } };
    return repeatsOf(fromPlain(crd)).map(({ copies }) => copies.map(nameOf).join());
  };

  it('leave out what only repeats with its parent', () => {
    const outer = struct({ inner: leaf('a') });
    expect(namesIn({ a: outer, b: outer })).toEqual(['a,b']);
    expect(namesIn({ a: outer, b: outer, c: leaf('a') })).toEqual(['a.inner,b.inner,c', 'a,b']);
  });

  it.each([
    [leadingRepeatsOf, repeatsOf],
    [repeatsOf, leadingRepeatsOf],
  ])('have one order, whichever are asked for first (%#)', (first, second) => {
    const letter = first === repeatsOf ? 'p' : 'q';
    const sizes = [1100, 1600, 1200, 1500, 1300, 1400];
    const object = fromPlain(sizes.flatMap((bytes) => [part(bytes, letter), part(bytes, letter)]));
    const found = new Map([first, second].map((ask) => [ask, ask(object).map(({ bytes }) => bytes)]));
    expect(found.get(leadingRepeatsOf)).toEqual([1600, 1500, 1400, 1300]);
    expect(found.get(repeatsOf)).toEqual([1600, 1500, 1400, 1300, 1200, 1100]);
  });

  it('are ten at most', () =>
    expect(
      namesIn(Object.fromEntries(Array.from({ length: 24 }, (_, index) => [`f${index}`, leaf(`k${index >> 1}`)]))),
    ).toHaveLength(10));
});
