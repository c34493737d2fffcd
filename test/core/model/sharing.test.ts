import fc from 'fast-check';
import { expect, it } from 'vitest';
import { withFields } from '../../../server/src/core/model/access';
import { mapping, withValues } from '../../../server/src/core/model/build';
import { memoizeRecent } from '../../../server/src/core/model/memoize';
import { fromPlain, toJson } from '../../../server/src/core/model/plain';
import { propertiesOf } from '../../../server/src/core/model/schema';

it('gives a mapping with other values the sizes and the identity of one that is built afresh', () => {
  const pairs = fc.dictionary(
    fc.string({ unit: fc.constantFrom(...'ab"é') }),
    fc.tuple(fc.jsonValue(), fc.jsonValue()),
  );
  fc.assert(
    fc.property(pairs, (byKey) => {
      const side = (index) => Object.fromEntries(Object.entries(byKey).map(([key, pair]) => [key, pair[index]]));
      const base = fromPlain(side(0));
      const changed = withValues(
        base,
        base.keys.map((key) => fromPlain(byKey[key][1])),
      );
      const json = toJson(changed);
      let nulls = 0;
      JSON.parse(json, (_, value) => (value === null ? ++nulls : value));
      expect(changed.bytes).toBe(Buffer.byteLength(json));
      expect(changed.bytes + changed.escapes + 2).toBe(Buffer.byteLength(JSON.stringify(json)));
      expect(changed.nulls).toBe(nulls);
      expect(changed).toBe(fromPlain(side(1)));
    }),
    { seed: 1, numRuns: 200 },
  );
});

it('remembers the results that were used last, and no others', () => {
  const computed = [];
  const lengthOf = memoizeRecent((list) => {
    computed.push(list.length);
    return list.length;
  });
  const lists = [1, 2, 3, 4, 5].map((length) => Array(length));
  const asked = [1, 2, 3, 4, 1, 5, 1, 2];
  expect(asked.map((length) => lengthOf(lists[length - 1]))).toEqual(asked);
  expect(computed).toEqual([1, 2, 3, 4, 5, 2]);
});

it.each([
  ['an object', { properties: { a: {} } }, ['a']],
  ['a list of maps', { items: { additionalProperties: { properties: { a: {} } } } }, ['a']],
  ['an object that is also a map', { properties: { a: {} }, additionalProperties: { properties: { b: {} } } }, ['a']],
  ['a map of anything', { additionalProperties: true }, undefined],
  ['a schema whose properties are no mapping', { properties: 'a', items: { properties: { b: {} } } }, undefined],
])('finds the fields of %s', (_, schema, names) => {
  expect(propertiesOf(fromPlain(schema))?.keys).toEqual(names);
});

it('sets, replaces and removes fields as an object does, and lets the last of equal keys win', () => {
  const key = fc.string({ unit: fc.constantFrom(...'aB"é'), maxLength: 2 });
  const pairs = fc.array(fc.tuple(key, fc.option(fc.constantFrom(1, 'a', null, { a: [] }), { nil: undefined })));
  const asValues = (list) => list.map(([name, plain]) => [name, plain === undefined ? plain : fromPlain(plain)]);
  fc.assert(
    fc.property(pairs, pairs, (first, second) => {
      const base = mapping(asValues(first));
      const json = toJson(base);
      const changed = withFields(base, Object.fromEntries(asValues(second)));
      const expected = JSON.parse(JSON.stringify(Object.fromEntries([...first, ...second])));
      expect(JSON.parse(toJson(changed))).toEqual(expected);
      expect(changed.keys).toEqual(Object.keys(expected).sort());
      expect(changed).toBe(fromPlain(expected));
      expect(toJson(base)).toBe(json);
    }),
    { seed: 1, numRuns: 300 },
  );
});
