/** YAML in every style that kubectl may meet, valid or nearly so. */
import type { Random } from '../../support/random';

const WORDS = [
  'a',
  'rye',
  'two words',
  'é',
  '日本',
  '🥨',
  '<b>',
  'a&b',
  'x:y',
  'a#b',
  "it's",
  'say "hi"',
  'back\\slash',
  '-x',
  '?x',
  ':x',
  'a,b',
  'a]',
  '%d',
  '@',
  '--',
  '..',
  '=',
  '<<',
  '\u00a0',
];
const TYPED =
  `y N yes No ON off true False tRUE null Null NULL nULL ~ 0 -0 +1 007 08 0o17 0O7 0x1F 0X1f -0x1 0b11 -0b11 0b-1 0b2 1_000 _1 1_ 0_7 1e3 1E-7 1e21 1e999 1. .5 -.5 +.5 ._5 .5_0 .5e1
  1.50 -0.0 1_0.5 0.000001 123456789.125 9007199254740993 9223372036854775807 9223372036854775808 -9223372036854775809 +9223372036854775808 18446744073709551615 18446744073709551616
  0x8000000000000000 12:30:45 2001-12-14 2001-12-14T21:59:43Z 3.14159265358979 1000000.0 100000.0 0.00001 1e39 1.0 . + 0x 1e`.split(
    /\s+/,
  );
const ESCAPES = [
  '\\n',
  '\\t',
  '\\"',
  '\\\\',
  '\\0',
  '\\a',
  '\\e',
  '\\ ',
  '\\N',
  '\\_',
  '\\L',
  '\\P',
  '\\x41',
  '\\xe9',
  '\\u00e8',
  '\\U0001F950',
  "\\'",
  '\\r',
  '\\b',
  '\\x7f',
];
const TAGS = [
  '!!str',
  '!',
  '!Ref',
  '!!int',
  '!!float',
  '!!null',
  '!!bool',
  '!!map',
  '!!seq',
  '!!binary',
  '!<tag:yaml.org,2002:str>',
  '!!timestamp',
];
export const NOISE = [
  ...[
    ' ',
    '  ',
    '\n',
    '\n\n',
    '\n ',
    '\t',
    '\n\t',
    ':',
    ': ',
    '- ',
    '-',
    '? ',
    '#',
    ' # c',
    '"',
    "'",
    '[',
    ']',
    '{',
    '}',
    ',',
    '|',
    '>',
    '|-',
    '>+',
    '|2',
    '&a ',
    '*a',
    '&a.b ',
    '!',
    '!! ',
    '!x!y ',
    '%',
    '\\',
    '\\/',
    '\\ud83e',
  ],
  ...[
    '\r\n',
    '\r',
    '\u0085',
    '\u2028',
    '\u2029',
    '\ufeff',
    '\x01',
    '\x7f',
    '\n...\n',
    '\n---\n',
    '\n--- #c\n',
    '\n--- x\n',
    '\n---#\n',
    '<<: ',
    '.inf',
    '.nan',
    'k: v',
    '\nk: v\n',
    '@',
    '`',
    ' # kubefit:ignore near-limit',
  ],
];

export class YamlGenerator {
  private anchors: { name: string; isMapping: boolean }[] = [];

  /** `tame` keeps to what YAML 1.1 and 1.2 both read, and read alike. */
  constructor(
    private readonly random: Random,
    private readonly tame = false,
  ) {}

  /** Entries of a mapping at column 0, with their final line break. */
  body() {
    this.anchors = [];
    return `spec:${this.blockValue(0, 0, true)}\n`;
  }

  mutate(text: string) {
    const { random } = this;
    const characters = [...text];
    characters.splice(
      random.below(characters.length + 1),
      random.chance(0.3) ? 1 + random.below(3) : 0,
      random.chance(0.85) ? random.pick(NOISE) : '',
    );
    return characters.join('');
  }

  private word() {
    if (this.tame) return this.random.pick([...WORDS.slice(0, 9), '12', '-3.5', 'true', 'null']);
    return this.random.pick(this.random.chance(0.5) ? TYPED : WORDS);
  }

  private gap(indent: number) {
    const { random } = this;
    const pad = ' '.repeat(!this.tame && random.chance(0.05) ? random.below(indent + 1) : indent + 1 + random.below(3));
    return random.pick([
      ' ',
      ' ',
      '  ',
      `\n${pad}`,
      ` \n\n${pad}`,
      this.tame ? ' ' : '\t',
      this.tame ? ' ' : `\u2028${pad}`,
    ]);
  }

  private joined(indent: number, part: () => string) {
    return this.random.some(1, 3, part).reduce((text, next) => text + this.gap(indent) + next);
  }

  private inlineScalar(indent: number, isKey = false) {
    const { random } = this;
    const text = (part: () => string) => (isKey || random.chance(0.6) ? part() : this.joined(indent, part));
    const escaped = () =>
      random.chance(0.4)
        ? random.pick(this.tame ? ESCAPES.slice(0, 4) : ESCAPES)
        : this.word().replace(/["\\]/g, '\\$&');
    const style = random.below(5);
    if (style === 0) return `'${text(() => this.word().replaceAll("'", "''"))}'`;
    if (style === 1) return `"${text(escaped)}${!isKey && random.chance(0.1) ? `\\\n${' '.repeat(indent + 1)}z` : ''}"`;
    return text(() => this.word());
  }

  private blockScalar(indent: number) {
    const { random } = this;
    const step = 1 + random.below(3);
    const pad = ' '.repeat(indent + step);
    const indicators = [random.pick(['', '', '-', '+']), random.chance(0.2) ? String(step) : ''];
    const lines = random.some(0, 4, () =>
      random.pick([
        '',
        pad + this.word(),
        pad + this.word(),
        `${pad} ${this.word()}`,
        `${pad}k: v `,
        `${pad}# text`,
        this.tame ? '' : `${pad}\tx`,
        this.tame ? '' : pad + ' ',
      ]),
    );
    return [
      random.pick(['|', '>']) +
        (random.chance(0.5) ? indicators : indicators.reverse()).join('') +
        random.pick(['', '', ' # c']),
      pad + 'first',
      ...lines,
    ].join('\n');
  }

  /** Writes the anchor and tag first, and lets later aliases use the anchor. */
  private marked(isMapping: boolean, node: () => string, separator = ' ') {
    const name = this.random.chance(0.15) ? this.random.pick(['a', 'b-1', 'c_2']) : undefined;
    this.anchors = this.anchors.filter((anchor) => anchor.name !== name);
    const text = node();
    if (name && !text.includes(`&${name}`)) this.anchors.push({ name, isMapping });
    const properties = [name && `&${name}`, !this.tame && this.random.chance(0.04) && this.random.pick(TAGS)].filter(
      Boolean,
    );
    return properties.length > 0 ? properties.join(' ') + separator + text : text;
  }

  private alias(mustBeMapping = false) {
    const usable = this.anchors.filter(({ isMapping }) => isMapping || !mustBeMapping);
    return usable.length > 0 ? `*${this.random.pick(usable).name}` : undefined;
  }

  /** Keys that are equal only once they are text would make kubectl's own result a matter of chance. */
  private key(index: number, indent: number) {
    if (this.tame || index > 0)
      return this.random.pick([`k${index}`, `"q ${index}"`, `'s${index}'`, this.tame ? `k${index}` : 'again']);
    return this.random.chance(0.03)
      ? `${this.alias() ?? 'k'} `
      : this.marked(false, () => this.inlineScalar(indent, true));
  }

  private flow(indent: number, depth: number): string {
    const { random } = this;
    const alias = random.chance(0.1) && this.alias();
    if (alias) return alias;
    if (depth > 4 || random.chance(0.5)) return this.marked(false, () => this.inlineScalar(indent));
    const isMapping = random.chance(0.5);
    const pair = (index: number) =>
      `${!this.tame && random.chance(0.05) ? '? ' : ''}${this.key(index, indent)}${random.chance(0.05) ? '' : `: ${this.flow(indent, depth + 1)}`}`;
    return this.marked(isMapping, () => {
      const items = random.some(0, 3, (index) =>
        isMapping || random.chance(0.1) ? pair(index) : this.flow(indent, depth + 1),
      );
      const inside =
        items.reduce((text, item) => `${text},${this.gap(indent)}${item}`, '').slice(1) +
        (items.length > 0 && random.chance(0.1) ? ',' : '');
      return isMapping ? `{${inside}}` : `[${inside}]`;
    });
  }

  private blockEntry(isMapping: boolean, index: number, indent: number, depth: number) {
    const { random } = this;
    if (!isMapping) return `-${this.blockValue(indent, depth + 1, false)}`;
    const merged = !this.tame && index > 0 && random.chance(0.2) && this.alias(true);
    if (merged) return `<<: ${random.chance(0.3) ? `[${merged}, {k1: 0}]` : merged}`;
    const key = this.key(index, indent);
    return `${random.chance(0.05) ? `? ${key}\n${' '.repeat(indent)}` : key}:${this.blockValue(indent, depth + 1, true)}`;
  }

  /** What follows a colon or dash at column `indent`. */
  private blockValue(indent: number, depth: number, inMapping: boolean): string {
    const { random } = this;
    const choice = depth === 0 ? 9 : random.below(depth > 3 ? 6 : 10);
    if (choice === 0) return random.pick(['', ' # c']);
    if (choice === 1) return ` ${this.marked(false, () => this.blockScalar(indent))}`;
    if (choice < 6)
      return (
        random.pick([' ', ' ', ' ', `\n${' '.repeat(indent + 2)}`]) +
        this.flow(indent, depth) +
        random.pick(['', '', ' ', ' # c'])
      );
    const isMapping = random.chance(0.6);
    const isCompact = !inMapping && random.chance(0.6);
    const inner = isCompact
      ? indent + 2
      : indent + (inMapping && !isMapping && random.chance(0.5) ? 0 : 1 + random.below(4));
    const lineBreak = () => random.pick(['\n', '\n', '\n', '\n\n', '\n# c\n']) + ' '.repeat(inner);
    const entries = () =>
      random
        .some(
          1,
          4,
          (index) => (index === 0 && isCompact ? '' : lineBreak()) + this.blockEntry(isMapping, index, inner, depth),
        )
        .join('');
    return ` ${isCompact ? entries() : this.marked(isMapping, entries, '')}`;
  }
}
