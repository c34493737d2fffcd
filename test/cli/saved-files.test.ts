import { expect, it } from 'vitest';
import { check, folderWith } from '../support/cli';

const CLEAN = `apiVersion: v1
kind: ConfigMap
metadata:
  name: café
data:
  menu: |
    crème
    brûlée
  note: folded
    text
`;

it('files as people save them give the result of the clean file', () => {
  const utf16 = Buffer.from(`\ufeff${CLEAN.replaceAll('\n', '\r\n')}`, 'utf16le');
  const files = {
    'clean.yaml': CLEAN,
    'crlf.yml': CLEAN.replaceAll('\n', '\r\n'),
    'bom.YAML': `\ufeff${CLEAN}`,
    'utf16le.yaml': utf16,
    'utf16be.yaml': Buffer.from(utf16).swap16(),
    'trailing spaces.yaml': CLEAN.replace(/(:.*)\n/g, '$1  \n'),
    'wide.yaml': CLEAN.replace(/^ +/gm, '$&$&'),
    'indented.yaml': CLEAN.replace(/^(?=.)/gm, '  '),
    'no-newline.yaml': CLEAN.trimEnd(),
    'déjà/empty-documents.yaml': `---\n\n---\n# nothing\n---\n${CLEAN}---\n`,
  };
  const { status, objects } = check([], { cwd: folderWith(files) });
  expect([status, objects.length]).toEqual([0, Object.keys(files).length]);
  expect(
    new Set(objects.map(({ name, annotationBytes, modes }) => JSON.stringify([name, annotationBytes, modes]))).size,
  ).toBe(1);
});
