/** The CRDs whose costs by the server's own packages are kept in `recorded/`. */
import { fromPlain } from '../../server/src/core/model/plain';
import { randomCrd } from './random-rules';
import { ferries, listOf, mapOf, objectOf, text } from './support';

const nested = (open: string, inner: string, close: string, depth: number) =>
  open.repeat(depth) + inner + close.repeat(depth);

/** Corners that random rules seldom reach. */
export const CORNERS = [
  // The server's limits, from both sides.
  ...[249, 250].map((depth) => nested('(', 'true', ')', depth)),
  ...[248, 249].map((depth) => `size(${nested('[', '1', ']', depth)}) > 0`),
  ...[249, 250].map((terms) => `1${' + 1'.repeat(terms)} > 0`),
  ...[249, 250].map((terms) => `dyn(1)${'.a'.repeat(terms)} > 0`),
  ...[99_994, 99_995].map((length) => `''<'${'é'.repeat(length + 1)}'`),
  `self.count > 0${' && self.count > 0'.repeat(3000)}`,
  `${'!'.repeat(5001)}true`,
  `self.name in [${"'a', ".repeat(1500)}]`,
  // The grammar.
  ...['[,] == []', '{,} == {}', '[1,,] == []', 'size(1,) > 0', 'true ? true ? true : true : true', '!-1', 'true\f'],
  ...[
    'true ? (true ? true : true) : true',
    '9223372036854775808 > 0',
    '- - -1 < 0',
    '-(-1) > 0',
    '1 -1 > 0',
    '1 - -1 > 0',
  ],
  ...[
    '1 - - -1 > 0',
    '!-!true',
    "r'\\' == 'a'",
    '1.e3 > 0.0',
    'self.`name` == 1',
    'self . name == self .? name . value ()',
  ],
  ...[
    'namespace == 1',
    '[1].all(prototype, prototype > 0)',
    '[1].all(1, true)',
    '[1].all(i, i, true)',
    'has(self.?name)',
  ],
  ...['has(self.?routes[0].a)', '.size(self.name) > 0', '1 in [1] == true', 'self.name', '[1].existsOne(i, true)'],
  // Types.
  ...[
    'self.routes[0] == self.first',
    'self.first == oldSelf.first',
    'self.name == null',
    'self.first == null',
    '[[], [1]] == []',
  ],
  ...[
    '[].all(x, x.a)',
    '[].all(x, x.all(y, y))',
    '{}[1] == 1',
    'optional.none().value().a == 1',
    "dyn(1) == 1 ? true : dyn('')",
  ],
  ...[
    "'%s'.format([1, 2]) == ''",
    "self.name.matches('(?!a)')",
    "self.name.matches('(a')",
    "self.name.find('[a') == ''",
  ],
  ...["timestamp('today') > timestamp(0)", 'self.labels.includes(1)'],
  // Sizes that the server takes from the wrong place.
  'self.routes.all(r, r.hosts.all(h, r.ports.size() > 0))',
  'self.routes.all(r, r.hosts == r.ports)',
  'self.routes.all(r, r.hosts.map(h, r.ports).size() > 0)',
  'self.labels.all(key, key.contains(key))',
  "self.name.split('/').all(part, part.contains(part))",
  'self.namespace.contains(self.name) && true',
  'self.__namespace__.contains(self.name)',
  "string(self.count).replace('a', 'bc').contains('a')",
  "self.name.split(',', -1).size() in self.routes.map(r, 1)",
];

const route = objectOf({ a: text(5), hosts: listOf(text(7), 11), ports: listOf(text(9), 1300) });
const properties = {
  name: text(63),
  namespace: text(63),
  count: { type: 'integer' },
  first: route,
  routes: listOf(route, 3),
  labels: mapOf(text(10), 20),
};

export const sampleCrds = () =>
  [ferries(properties, ...CORNERS), ...Array.from({ length: 40 }, (_, seed) => randomCrd(seed))].map(fromPlain);
