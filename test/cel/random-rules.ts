/** Seeded CRDs whose rules use the whole language. Most compile; some are wrong on purpose. */
import { Random } from '../support/random';

/** A way to write a value, and its type: a word, or `list:T`, `map:T`, `opt:T`, `object:PATH`. */
type Term = { text: string; type: string };

const NAMES = [
  'a',
  'b',
  'c',
  'name',
  'kind',
  'metadata',
  'x-y',
  'x.y/z',
  'namespace',
  'if',
  'a__b',
  'né',
  '9s',
  'prototype',
];
const SCALARS = ['string', 'string', 'string', 'int', 'double', 'bool', 'bytes', 'duration', 'timestamp', 'dyn'];
const ELEMENTS = ['string', 'string', 'int', 'bytes', 'double', 'bool', 'dyn', 'list:string', 'duration'];

const LITERALS = {
  bool: ['true', 'false'],
  int: ['0', '1', '7', '-3', '0x1F', '250', '- 2', '--4', '-(5)', '-9223372036854775808', '9223372036854775807'],
  uint: ['1u', '0xFU'],
  double: ['1.5', '.5', '-2e3', '-.25e-1'],
  string: [
    ...["''", "'a'", '"abc"', "'ünï😀'", "'\\n\\x41\\101\\u00e9\\U0001F600'", '"""two\nlines"""', "'a ? [?b] // =='"],
    ...["r'\\d+\\.\\w'", "R'''x\\.'''", `'${'long '.repeat(9)}'`],
  ],
  bytes: ["b''", "b'abcdefghijkl'", "b'\\xff\\000ééééééé'", "br'\\\\\\\\\\\\\\\\\\\\\\'"],
  duration: ["duration('1h30m')", "duration('.5s')"],
  timestamp: ["timestamp('2030-01-31T12:00:00Z')"],
  Format: ['format.dns1123Label()', 'format.uuid()', 'format.labelValue()', "format.named('uri').value()"],
  type: ['int', 'string', 'list', 'map', 'null_type', 'google.protobuf.Duration', 'net.IP', 'optional_type', 'type'],
  pattern: ["'^[a-z]([-a-z0-9]*[a-z0-9])?$'", "r'^\\d{1,3}[(]$'", "'x'", "'(?i)[[:alpha:]]+'"],
};

/** `<T>` is a hole. `$` is the type that is wanted, `E` its element, and `X` any type, the same in all holes. */
const TEMPLATES = {
  bool: `<bool> && <bool>; <bool> || <bool> && <bool>; !<bool>; !!<bool>; !(!<bool>); <X> == <X>; <X> == <X>; <X> != <X>;
    <string> == <string>; <int> < <int>; <int> >= <double>; <uint> > <int>; <string> <= <string>; <bytes> > <bytes>;
    <dyn> < <dyn>; <dyn> == <string>; <duration> > <duration>; <timestamp> < <timestamp>; <int> == <int> < <bool>;
    <X> in <list:X>; <string> in <map:X>; <dyn> in <dyn>; type(<X>) == <type>; <X> == null; <list:X> == [];
    <string>.contains(<string>); <string>.startsWith(<string>); <string>.endsWith(<string>); <string>.matches(<pattern>);
    <string>.matches(<string> + <string>); matches(<string>, <pattern>); <dyn>.matches(<pattern>); bool(<string> + '');
    <list:X>.isSorted(); <dyn>.isSorted(); sets.contains(<list:X>, <list:X>); sets.equivalent(<list:X>, <list:X>);
    sets.intersects(<list:X>, <list:X>); isURL(<string>); isIP(<string>); isCIDR(<string>); isQuantity(<dyn>);
    isSemver(<string>); isSemver(<string>, true); ip.isCanonical(<string>); <IP>.isLoopback(); <IP>.isGlobalUnicast();
    <CIDR>.containsIP(<string>); <CIDR>.containsIP(<IP>); <CIDR>.containsCIDR(<dyn>); <CIDR>.containsCIDR(<CIDR>);
    <Quantity>.isLessThan(<Quantity>); <Quantity>.isInteger(); <Semver>.isGreaterThan(<Semver>); <opt:X>.hasValue();
    <URL> == <URL>; <URL> != <URL>; <IP> == <IP>; <CIDR> != <CIDR>; <Quantity> == <Quantity>; <Semver> == <Semver>;
    <Format> == <Format>; <opt:X> == <opt:X>; has(<map:X>.key); has(<dyn>.a.b); <Format>.validate(<string>).hasValue()`,
  int: `<int> + <int>; <int> - <int> * <int>; <int> % <int>; -<int>; size(<string>); <list:X>.size(); size(<map:X>);
    <dyn>.size(); <bytes>.size(); int(<dyn> + <dyn>); int(<double> * 2.0); <string>.indexOf(<string>);
    <string>.lastIndexOf(<string>, <int>);
    <list:X>.indexOf(<X>); <list:X>.lastIndexOf(<X>); <dyn>.indexOf(<string>); <list:int>.sum(); <list:int>.max();
    <timestamp>.getDate();
    <timestamp>.getHours(<string>); <duration>.getSeconds(); <IP>.family(); <CIDR>.prefixLength(); sign(<Quantity>);
    <Quantity>.asInteger(); <Quantity>.compareTo(<Quantity>); <Semver>.major(); <Semver>.compareTo(<Semver>)`,
  uint: 'uint(<int> + 1); <uint> / <uint>',
  double: 'double(<string> + ""); <double> / <double>; <Quantity>.asApproximateFloat(); <list:double>.sum()',
  string: `<string> + <string>; <string> + <string>; <dyn> + <string>; string(<int>); string(<timestamp>);
    string(<bytes> + <bytes>); string(<IP>); string(<dyn> + <dyn>);
    <string>.lowerAscii(); <string>.upperAscii(); <string>.trim(); <string>.substring(<int>); <string>.substring(1, 4);
    <string>.charAt(<int>); <string>.replace(<string>, <string>); <string>.replace('ab', <string>, <int>);
    <string>.replace('a', 'bcd'); <list:string>.join(); <list:string>.join(<string>); <dyn>.join(','); strings.quote(<string>);
    <string>.find(<pattern>); 'is %s, %d%%'.format([<string>, <int>]); (<string> + '').format(<list:X>); <URL>.getHost();
    <URL>.getScheme(); <list:string>.min()`,
  bytes: 'bytes(<string>); <bytes> + <bytes>',
  duration: 'duration(<string> + "s"); <timestamp> - <timestamp>; <duration> + <duration>; <list:duration>.sum()',
  timestamp: '<timestamp> + <duration>; timestamp(<int> + 1)',
  dyn: 'dyn(<X>); dyn(<X>); <dyn>.field; <dyn>[<int>]; <dyn>[<string>]; <dyn> + <dyn>; <dyn>.max()',
  URL: 'url(<string>)',
  IP: 'ip(<string>); <CIDR>.ip()',
  CIDR: 'cidr(<string>); <CIDR>.masked()',
  Quantity: 'quantity(<string>); <Quantity>.add(<int>); <Quantity>.sub(<Quantity>)',
  Semver: 'semver(<string>); semver(<string>, <bool>)',
  'list:string': `<string>.split(<string>); <string>.split(',', 3); <string>.split('/', <int>); <string>.findAll(<pattern>);
    <string>.findAll(<pattern>, 2); <URL>.getQuery()['q']`,
  'list:int': 'lists.range(<int>)',
  list: `[<E>]; [<E>, <E>,]; [<E>, ?optional.of(<E>)]; [?(optional.ofNonZeroValue(<E>))]; <$> + <$>; <$> + [];
    <$>.slice(<int>, <int>); <$>.reverse();
    <$>.distinct(); <$>.sort(); <list:$>.flatten(); <list:$>.flatten(<int>); optional.unwrap([<opt:E>]); [<opt:E>].unwrapOpt()`,
  map: "{'k': <E>}; {<string>: <E>, 'other': <E>}; {?<string>: optional.of(<E>)}",
  opt: `optional.of(<E>); optional.ofNonZeroValue(<E>); <$>.or(<$>); <$>.or(optional.none()); <list:E>[?<int>];
    <map:E>[?<string>]; <map:E>.?key; <opt:list:E>[<int>]; <opt:map:E>[?<string>]; <list:E>.first(); <list:E>.last()`,
  any: `(<bool> ? <$> : <$>); (<bool> ? <$> : <bool> ? <$> : <$>); <list:$>[<int>]; <map:$>[<string>]; <map:$>.key;
    <opt:$>.value(); <opt:$>.orValue(<$>); (<$> // note\n)`,
};

const WRONG = [
  'self.absent',
  'nothing(1)',
  '[1, "a"].size() > 0',
  '1 +',
  "duration('1d') > duration('1h')",
  'has(self)',
  "int('x') > 0",
];

const templatesOf = (type: string): string[] => TEMPLATES[type]?.split(/;\s+/) ?? [];
const escaped = (name: string) =>
  name.replace(
    /^(namespace|if)$|__|[-./]/g,
    (text) => `__${{ __: 'underscores', '-': 'dash', '.': 'dot', '/': 'slash' }[text] ?? text}__`,
  );

class Writer {
  /** The fields of each object type. */
  readonly objects = new Map<string, Term[]>();

  constructor(readonly random: Random) {}

  private bound(keyword: string) {
    return this.random.chance(0.7) ? { [keyword]: this.random.pick([0, 1, 3, 10, 16, 63, 253, 1000, 40_000]) } : {};
  }

  private scalar(type: string): object {
    const { random } = this;
    if (type === 'dyn') return { 'x-kubernetes-int-or-string': true, ...this.bound('maxLength') };
    const plain = { int: 'integer', double: 'number', bool: 'boolean' }[type];
    if (plain) return { type: plain };
    const format = { bytes: 'byte', duration: 'duration', timestamp: random.pick(['date', 'date-time']) }[type];
    const values = random.chance(0.2) ? ['One', 'Längster Wert'] : undefined;
    return { type: 'string', format, enum: values, ...this.bound('maxLength') };
  }

  private object(depth: number, isResource: boolean): [object, string] {
    const { random } = this;
    const type = `object:${this.objects.size}`;
    const fields: Term[] = [];
    this.objects.set(type, fields);
    const properties = {};
    const names = new Set(random.some(2, 5, () => random.pick(NAMES)));
    for (const name of [...names].filter((name) => !isResource || !['kind', 'metadata'].includes(name))) {
      const [schema, fieldType] = this.schema(depth - 1);
      properties[name] = random.chance(0.1) ? { ...schema, default: 'x' } : schema;
      if (/^[a-z][\w./-]*$/.test(name))
        fields.push({ text: name === 'namespace' && random.chance(0.5) ? name : escaped(name), type: fieldType });
    }
    if (isResource) {
      const name = {
        type: 'string',
        ...this.bound('maxLength'),
        'x-kubernetes-validations': [{ rule: "self.contains('x')" }],
      };
      const metadata = { type: 'object', properties: random.chance(0.5) ? { name } : { name, generateName: name } };
      if (random.chance(0.6)) Object.assign(properties, { apiVersion: name, kind: { type: 'string' }, metadata });
      fields.push(...['kind', 'metadata.name', 'metadata.generateName'].map((text) => ({ text, type: 'string' })));
    }
    if (random.chance(0.1)) Object.assign(properties, { free: { 'x-kubernetes-preserve-unknown-fields': true } });
    const required = Object.keys(properties).filter(() => random.chance(0.4));
    return [{ type: 'object', properties, required, additionalProperties: random.chance(0.03) || undefined }, type];
  }

  private bare(depth: number): [object, string] {
    const { random } = this;
    const kind = depth <= 0 ? 'scalar' : random.pick(['scalar', 'scalar', 'list', 'list', 'map', 'object', 'object']);
    if (kind === 'scalar') return ((type) => [this.scalar(type), type])(random.pick(SCALARS));
    if (kind === 'object') {
      const isEmbedded = random.chance(0.1);
      const [schema, type] = this.object(depth, isEmbedded);
      return [{ ...schema, 'x-kubernetes-embedded-resource': isEmbedded || undefined }, type];
    }
    const [inner, type] = this.schema(depth - 1);
    if (kind === 'list') return [{ type: 'array', items: inner, ...this.bound('maxItems') }, `list:${type}`];
    return [{ type: 'object', additionalProperties: inner, ...this.bound('maxProperties') }, `map:${type}`];
  }

  schema(depth: number, [schema, type] = this.bare(depth)): [object, string] {
    const count = this.random.chance(depth > 0 ? 0.7 : 0.15) ? 1 + this.random.below(3) : 0;
    const rules = Array.from({ length: count }, () => this.rule(type));
    return [count > 0 ? { ...schema, 'x-kubernetes-validations': rules } : schema, type];
  }

  root() {
    return this.schema(4, this.object(4, true))[0];
  }

  private rule(type: string) {
    const { random } = this;
    const optionalOldSelf = random.chance(0.1) || undefined;
    const old = { text: optionalOldSelf ? 'oldSelf.value()' : random.pick(['oldSelf', '.oldSelf']), type };
    const scope = [{ text: 'self', type }, ...(random.chance(0.3) ? [old] : [])].flatMap((term) =>
      this.reachable(term),
    );
    const rule = random.chance(0.01) ? random.pick(WRONG) : this.write('bool', 1 + random.below(4), scope);
    return {
      rule,
      optionalOldSelf,
      messageExpression: random.chance(0.15) ? this.write('string', 2, scope) : undefined,
    };
  }

  private reachable(term: Term): Term[] {
    const { text, type } = term;
    const [, kind, element] = /^(list|map):(.*)/.exec(type) ?? [];
    if (kind)
      return [
        term,
        ...this.reachable({
          text: text + (kind === 'list' ? '[0]' : this.random.pick(["['k']", "['k']", '.k'])),
          type: element,
        }),
      ];
    const inside = (this.objects.get(type) ?? []).flatMap((field) => [
      ...this.reachable({ text: `${text}.${field.text}`, type: field.type }),
      { text: `${text}.?${field.text}`, type: `opt:${field.type}` },
      { text: `has(${text}.${field.text})`, type: 'bool' },
    ]);
    return [term, ...inside];
  }

  private anyType(scope: Term[]) {
    return this.random.chance(0.6) ? this.random.pick(scope).type : this.random.pick(ELEMENTS);
  }

  private loop(type: string, depth: number, scope: Term[]): string | undefined {
    const { random } = this;
    const [, kind, element] = /^(list|map|opt):(.*)/.exec(type) ?? ['', type];
    const collections = scope.filter((term) => /^(list|map):/.test(term.type));
    const own = collections.length > 0 && random.chance(0.7) ? random.pick(collections) : undefined;
    const rangeType =
      kind === 'opt'
        ? `opt:${this.anyType(scope)}`
        : (own?.type ?? random.pick([`list:${this.anyType(scope)}`, 'map:string', 'dyn']));
    const range = own && kind !== 'opt' && random.chance(0.8) ? own.text : this.write(rangeType, depth - 1, scope);
    const value = rangeType.replace(/^\w+:/, '');
    const key = { list: 'int', map: 'string' }[rangeType.split(':')[0]] ?? 'dyn';
    const [k, v] = [`k${depth}`, `v${depth}`];
    const body = (wanted: string, ...variables: Term[]) => {
      const inner = variables.flatMap((variable) => this.reachable(variable));
      return this.write(wanted, depth - 1, [...inner, ...inner, ...inner, ...scope.filter(() => random.chance(0.5))]);
    };
    const one = (wanted: string) => body(wanted, { text: v, type: key === 'string' ? key : value });
    const two = (wanted: string) => body(wanted, { text: k, type: key }, { text: v, type: value });
    const quantifier = random.pick(['all', 'all', 'exists', 'exists_one']);
    const filter = (write: typeof one) => (random.chance(0.3) ? `${write('bool')}, ` : '');
    const same = () => this.write(type, depth - 1, scope);
    const forms = {
      bool: [
        () => `${range}.${random.pick([quantifier, 'existsOne'])}(${k}, ${v}, ${two('bool')})`,
        ...Array(3).fill(() => `${range}.${quantifier}(${v}, ${one('bool')})`),
      ],
      list: [
        () => `${range}.map(${v}, ${filter(one)}${one(element)})`,
        () => `${range}.transformList(${k}, ${v}, ${filter(two)}${two(element)})`,
        () => `${same()}.filter(${v}, ${body('bool', { text: v, type: element })})`,
        () => `${same()}.sortBy(${v}, ${body(random.pick(['int', 'string']), { text: v, type: element })})`,
      ],
      map: [
        () => `${range}.transformMap(${k}, ${v}, ${filter(two)}${two(element)})`,
        () => `${range}.transformMapEntry(${k}, ${v}, ${filter(two)}${two(type)})`,
      ],
      opt: [() => `${range}.optMap(${v}, ${one(element)})`, () => `${range}.optFlatMap(${v}, ${one(type)})`],
    }[kind];
    return forms && random.pick<() => string>(forms)();
  }

  private write(type: string, depth: number, scope: Term[]): string {
    const { random } = this;
    if (type === 'pattern' || type === 'type' || type === 'Format') return random.pick(LITERALS[type]);
    const terms = scope.filter((term) => term.type === type);
    const [, kind, element] = /^(list|map|opt):(.*)/.exec(type) ?? [];
    const isLeaf = depth <= 0 || (type !== 'bool' && random.chance(0.4));
    if (isLeaf && terms.length > 0 && random.chance(0.85)) return random.pick(terms).text;
    if (isLeaf && LITERALS[type]) return random.pick(LITERALS[type]);
    const loop = !isLeaf && random.chance(0.35) && this.loop(type, depth, scope);
    if (loop) return loop;
    const own = [...templatesOf(kind), ...templatesOf(type)];
    if (depth <= 0 && own.length === 0) return terms[0]?.text ?? 'dyn(1)';
    const template = depth <= 0 ? own[0] : random.pick(own.length > 0 && random.chance(0.8) ? own : templatesOf('any'));
    const any = depth <= 0 ? 'string' : this.anyType(scope);
    const text = template.replace(/<([\w:$]+)>/g, (_, hole: string) => {
      const wanted = hole.replace(/\bX$/, any).replace(/\bE$/, element).replace(/\$$/, type);
      return this.write(depth > 0 && random.chance(0.02) ? 'dyn' : wanted, depth - 1, scope);
    });
    return /^[-!]|> (?:[-+*/%<>=!&|]|in )/.test(template) && random.chance(0.95) ? `(${text})` : text;
  }
}

export function randomCrd(seed: number) {
  const versions = [{ name: 'v1', schema: { openAPIV3Schema: new Writer(new Random(seed)).root() } }];
  return {
    apiVersion: 'apiextensions.k8s.io/v1',
    kind: 'CustomResourceDefinition',
    metadata: { name: `seed-${seed}` },
    spec: { versions },
  };
}
