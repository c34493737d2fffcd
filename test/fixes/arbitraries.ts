import fc from 'fast-check';
import { Document, isCollection, visit } from 'yaml';
import { readValues } from '../../server/src/core/yaml/values';

const WORDS = [
  'One.',
  'two',
  'no',
  '010',
  '1e3',
  '~',
  '-',
  ':',
  ': ',
  ' #',
  '"',
  "'",
  '\\',
  '\n',
  '\n\n',
  ' ',
  ' ',
  '\t',
  '{',
  ']',
  ',',
  '*a',
  '&b',
  'é',
  '😀',
  '<<',
  '---',
  '|',
  'a rather long run of words that will be folded',
];
export const anyText = fc.array(fc.constantFrom(...WORDS), { maxLength: 6 }).map((words) => words.join(''));

const REPEATED = { p: 'shared text', q: [1, 2] };
export const plainValue = fc.letrec((tie) => ({
  value: fc.oneof(
    { maxDepth: 3 },
    anyText,
    fc.constantFrom(null, true, 0, -7, 1.5, 1e21, REPEATED, REPEATED.q),
    fc.array(tie('value'), { maxLength: 3 }),
    tie('mapping'),
    tie('mapping'),
  ),
  mapping: fc.dictionary(fc.constantFrom('a', 'b', 'description', 'x y', 'on', '1', 'z'), tie('value'), {
    maxKeys: 4,
    noNullPrototype: true,
  }),
})).value;

const style = fc.record({
  json: fc.constantFrom(undefined, undefined, undefined, undefined, 0, 2, '\t'),
  indent: fc.constantFrom(2, 4),
  indentSeq: fc.boolean(),
  lineWidth: fc.constantFrom(30, 80),
  defaultStringType: fc.constantFrom('PLAIN', 'PLAIN', 'QUOTE_SINGLE', 'QUOTE_DOUBLE', 'BLOCK_LITERAL', 'BLOCK_FOLDED'),
  flowEvery: fc.constantFrom(3, 7, 1000),
  commentEvery: fc.constantFrom(2, 5, 1000),
  lineBreak: fc.constantFrom('\n', '\n', '\r\n'),
  finalBreak: fc.boolean(),
});

function write(plain, { json, flowEvery, commentEvery, lineBreak, finalBreak, ...options }) {
  if (json !== undefined) return JSON.stringify(plain, null, json).replaceAll('\n', lineBreak);
  const document = new Document(plain, { version: '1.1', directives: undefined });
  let count = 0;
  visit(document, {
    Node(key, node) {
      if (key === 'key' || key === null) return;
      if (++count % flowEvery === 0 && isCollection(node)) node.flow = true;
      if (count % commentEvery === 0) node[count % 4 < 2 ? 'comment' : 'commentBefore'] = ' note';
    },
  });
  const text = document.toString({ ...options, defaultKeyType: 'PLAIN', directives: false });
  return (finalBreak ? text : text.replace(/\n$/, '')).replaceAll('\n', lineBreak);
}

function isReadable(text) {
  try {
    return readValues(text).length === 1;
  } catch {
    return false;
  }
}

/** Text from another library's writer: block, flow or JSON, with comments, anchors and either line end. */
export function writtenInAnyStyle(plain) {
  return fc
    .tuple(plain, style)
    .map(([value, chosen]) => write(value, chosen))
    .filter(isReadable);
}
