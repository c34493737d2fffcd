/** Seeded Go types with markers in any place. Where a marker does not apply, both sides must refuse it. */
import { Random } from '../../support/random';
import { apiFile } from './toolchain';

const BUILTINS = ['string', 'string', 'bool', 'int', 'int32', 'int64', 'uint16', 'float64', '[]byte'];
const IMPORTED = [
  'metav1.Time',
  'metav1.Duration',
  'metav1.ObjectMeta',
  'metav1.LabelSelector',
  'metav1.ConditionStatus',
  'resource.Quantity',
  'intstr.IntOrString',
  'runtime.RawExtension',
];
const IMPORTS = ['api/resource', 'runtime', 'util/intstr'].map((path) => `"k8s.io/apimachinery/pkg/${path}"`);
const TEXT = [
  'A sentence. And another',
  'see https://example.com/a.b',
  '',
  '',
  '  indented',
  'TODO: later',
  '---',
  '```',
  '<b> & "q" \\',
  'größer? 港。です',
  '\ttab',
  'x'.repeat(45),
];
const SCALARS = [
  'a',
  'two words',
  '"quoted, ; }"',
  '`raw\\d`',
  '""',
  '1',
  '-7',
  '0',
  '2.50',
  '1e3',
  'true',
  'false',
  'truely',
  "'single'",
  'a-b/c.d',
  'é',
];

function anyValue(random: Random, depth = 0): string {
  const form = depth > 1 ? 0 : random.below(6);
  if (form < 3) return random.pick(SCALARS);
  if (form === 3) return `{${random.some(0, 3, () => random.pick(['x', '"y z"'])).join(random.pick([',', ', ']))}}`;
  const entries = random.some(
    0,
    3,
    (index) => `${random.pick(['key', '"k.'])}${index}`.replace(/^".*/, '$&"') + ':' + anyValue(random, depth + 1),
  );
  return form === 4 || entries.length === 0 ? `{${entries.join(', ')}}` : `{{${entries.join(',')}},{}}`;
}

function markersFor(random: Random) {
  const validation = (items: string) =>
    `kubebuilder:validation:${items}` +
    random.pick([
      `${random.pick(['Maximum', 'Minimum', 'MultipleOf'])}=${random.pick(['0', '5', '-2', '1.5'])}`,
      `${random.pick(['MaxLength', 'MinLength', 'MaxItems', 'MinItems', 'MaxProperties', 'MinProperties'])}${random.pick(['=', ':='])}${random.below(3)}`,
      `${random.pick(['ExclusiveMaximum', 'UniqueItems'])}=${random.pick(['true', 'false'])}`,
      `Pattern=${random.pick(['^a+$', '`\\d{1,2}`', '"b"'])}`,
      `Format=${random.pick(['uri', 'int32'])}`,
      `Enum=${[random.pick(SCALARS), ...random.some(0, 2, () => random.pick(SCALARS))].join(';')}`,
      `XValidation:rule="self != ${random.below(9)}"${random.pick(['', ',message="no"', ',reason=FieldValueInvalid'])}`,
      `Type=${random.pick(['string', 'object', 'integer', 'array'])}`,
      random.pick(['XIntOrString', 'XPreserveUnknownFields', 'EmbeddedResource', 'Optional', 'Required', 'Schemaless']),
    ]);
  const other = () =>
    random.pick([
      `kubebuilder:${random.pick(['default', 'example'])}=${anyValue(random)}`,
      `kubebuilder:title=${random.pick(['Title', '"A title"'])}`,
      `default=${random.pick(['1', '"a"', '{"b": [true]}', 'ref(X)'])}`,
      `listType=${random.pick(['map', 'set', 'atomic'])}`,
      `listMapKey=${random.pick(['a', 'b'])}`,
      `structType=${random.pick(['atomic', 'granular'])}`,
      random.pick([
        'optional',
        'required',
        'nullable',
        'k8s:optional',
        'kubebuilder:pruning:PreserveUnknownFields',
        'unknown:marker=1',
      ]),
    ]);
  return random.some(
    0,
    3,
    () =>
      `//${random.pick([' ', ''])}+${random.chance(0.45) ? other() : validation(random.chance(0.2) ? 'items:' : '')}`,
  );
}

function comments(random: Random, indent: string) {
  const text = random.some(0, 3, () => `// ${random.pick(TEXT)}`);
  const lines = [
    ...(random.chance(0.2) ? ['', ...markersFor(random), ''] : []),
    ...text,
    ...(random.chance(0.6) ? markersFor(random) : []),
  ];
  if (random.chance(0.05)) lines.push('/* a block', '   comment */');
  // The generator applies these two in an order that changes from run to run.
  const isUnordered = (line: string) =>
    line.includes('listType') && lines.some((other) => other.includes('validation:Type='));
  return lines
    .filter((line) => !isUnordered(line))
    .map((line) => `${indent}${line}\n`)
    .join('');
}

/** A package whose types each use only earlier ones, and themselves. */
export function randomPackage(seed: number, aliasesStructs = true) {
  const random = new Random(seed);
  const named: string[] = [];
  const structs: string[] = [];
  const type = (depth = 0): string => {
    const form = random.below(depth > 1 ? 7 : 10);
    if (form >= 7) return random.pick(['*', '[]', '[]', 'map[string]']) + type(depth + 1);
    return random.pick(form < 4 && named.length > 0 ? named : form < 6 ? BUILTINS : IMPORTED);
  };
  const fields = (self?: string) => {
    const inlined = [...new Set(structs.length > 0 ? random.some(0, 2, () => random.pick(structs)) : [])];
    const own = random.some(0, 5, (index) => {
      const written = self && random.chance(0.05) ? `[]${self}` : type();
      return `${comments(random, '\t')}\tF${index} ${written} \`json:"${random.pick(['a', 'b', 'c', 'd', 'e', 'f', 'g'])}${random.pick(['', ',omitempty', ',omitzero'])}"\``;
    });
    return [...inlined.map((name) => `${comments(random, '\t')}\t${name} \`json:",inline"\``), ...own].join('\n');
  };
  const declarations = Array.from({ length: 8 }, (_, index) => {
    const name = `T${index}`;
    const form = random.below(10);
    const aliased =
      form === 9 ? `= ${random.pick([...(aliasesStructs ? structs : []), 'string', 'int32'])}` : undefined;
    const body = aliased ?? (form < 5 ? `struct {\n${fields(name)}\n}` : type().replace(/^\*+/, ''));
    const method =
      form < 5 && random.chance(0.15)
        ? `func (*${name}) Marshal${random.pick(['JSON', 'Text'])}() ([]byte, error) { return nil, nil }\n`
        : '';
    named.push(name);
    if (form < 5) structs.push(name);
    return `\n${comments(random, '')}type ${name} ${body}\n${method}`;
  });
  const rootFields = named.map((name) => `${comments(random, '\t')}\tR${name} ${name} \`json:"${name}"\``).join('\n');
  const used =
    'type Imported struct {\n\tQ resource.Quantity `json:"q"`\n\tR runtime.RawExtension `json:"r"`\n\tI intstr.IntOrString `json:"i"`\n}\n';
  return apiFile(rootFields, {
    group: `seed${seed}.example.com`,
    imports: IMPORTS,
    below: `\n${used}${declarations.join('')}`,
  });
}
