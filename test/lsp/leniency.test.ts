import { join } from 'node:path';
import { expect, it } from 'vitest';
import { folderWith } from '../support/cli';
import { startLanguageServer } from '../support/lsp';
import { configMap } from '../support/manifests';

it('an editor silences and excuses as the command does, and warns in the settings themselves', async () => {
  const folder = folderWith({
    '.kubefit.yaml': 'unmeasured: warn\nsilence: [annotation-too-long, near-limt]\n',
    'large.yaml': configMap('large', 1_100_000),
    'template.yaml': `${configMap('a', 1)}{% for key in keys %}\n  {{ key }}: x\n{% endfor %}\n`,
  });
  const { open } = await startLanguageServer();
  const found = async (name: string) =>
    (await (await open(join(folder, name))).diagnostics()).map(({ code, severity }) => [code, severity]);
  expect(await found('large.yaml')).toEqual([['data-too-large', 1]]);
  expect(await found('template.yaml')).toEqual([['unreadable', 2]]);
  expect(await found('.kubefit.yaml')).toEqual([['ineffective-silence', 2]]);
});
