import { expect, it } from 'vitest';
import { fromPlain, toPlain } from '../../server/src/core/model/plain';
import { withRecordings } from '../../server/src/fixes/record';
import { ferries } from './schemas';

const OWN = 'CustomResourceDefinition/ferries.example.com';
const recorded = (objects: object[] | null, recording: object) =>
  toPlain(
    withRecordings(fromPlain({ objects }), [{ object: fromPlain(ferries({})), known: {}, added: {}, ...recording }]),
  ).objects;

it('a fix goes into an entry of its own, and not into one for many objects', () => {
  const added = { fit: true };
  expect(recorded(null, { added })).toEqual([{ match: OWN, fix: added }]);
  expect(recorded([{ match: '*/ferries.example.com' }], { added, budget: 9 })).toEqual([
    { match: '*/ferries.example.com' },
    { match: OWN, fix: added, budget: 9 },
  ]);
});

it("a fix joins the object's last entry, and its lists", () => {
  const known = { compactify: ['spec.a'] };
  const entry = { match: 'CRD/ferries.example.com', budget: 9, fix: { ...known, fit: true } };
  expect(recorded([{ match: OWN }, entry], { known, added: { compactify: ['spec.b', 'spec.a'] } })).toEqual([
    { match: OWN },
    { ...entry, fix: { compactify: ['spec.a', 'spec.b'], fit: true } },
  ]);
});

it('what the settings say already is not written again', () =>
  expect(recorded([{ match: '*' }], { known: { fit: true }, added: { fit: true } })).toEqual([{ match: '*' }]));
