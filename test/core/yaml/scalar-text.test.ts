import { expect, it } from 'vitest';
import { getString } from '../../../server/src/core/model/access';
import { YamlFile } from '../../../server/src/core/yaml/file';

const documentOf = (quoted: string) => YamlFile.read(`a: "${quoted}"\n`).documents[0];
const textOf = (quoted: string) => getString(documentOf(quoted).tree?.root.value, 'a');

it.each([
  ['those of JSON', '\\"a\\\\b\\bc\\fd\\ne\\rf\\t', '"a\\b\bc\fd\ne\rf\t'],
  ['those of YAML alone between them', '\\n\\x41\\n\\e\\u00e9\\n', '\nA\n\x1bé\n'],
  ['a tab that is not escaped', '\\n\t\\n', '\n\t\n'],
  ['a line that is folded', '\\n a  \n  b\\n', '\n a b\n'],
  ['a line break that is escaped', '\\n a \\\n  b\\n', '\n a b\n'],
  ['characters beyond ASCII', '\\né😀\\n', '\né😀\n'],
])('reads escapes with %s', (_, quoted, text) => expect(textOf(quoted)).toBe(text));

it('reads any number of escapes, however far apart', () => {
  const text = `${'"a\n'.repeat(10_000)}${'x'.repeat(3_000_000)}\n${'y'.repeat(3_000_000)}`;
  expect(textOf(JSON.stringify(text).slice(1, -1)) === text).toBe(true);
});

it('refuses an escape that only JSON has, at its own place', () => {
  expect(documentOf('\\n a \\/').refusal).toMatchObject({ offset: 'a: "\\n a '.length });
});
