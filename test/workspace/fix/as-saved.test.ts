/** Every fix gives a file as people really save it the same result as a clean one, and keeps its form. */
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { container, ferries, list, text, yamlOf } from '../../fixes/schemas';
import { FORMS, generated, repository } from './support';

const fields = (words: string) => ({ route: text(words), crew: list(container()), relief: list(container()) });
const crd = generated(ferries(fields('Where it goes.'), fields('Where it sails.')));
const FILES = {
  'a.yaml': `# Ours.\n${yamlOf({ ...crd, metadata: { ...crd.metadata, uid: 'u' } })}`,
  '.kubefit.yaml': '# Ours too.\nlimits:\n  annotations: 9000\n',
};

it.each([
  { fit: [] },
  { compactify: ['spec.crew'] },
  { 'compactify-embedded': [] },
  { schemaless: ['spec.crew'] },
  { 'share-versions': [] },
  { 'strip-server-fields': [] },
  { extract: [] },
  { silence: ['annotation-too-long'] },
  { 'set-apply-mode': ['server-side'] },
])('%j', async (fixes) => {
  const clean = repository(FILES);
  await clean.fix(fixes, ['a.yaml'], { records: 'all' });
  expect(clean.read('.kubefit.yaml')).not.toBe(FILES['.kubefit.yaml']);
  for (const [form, save] of Object.entries(FORMS)) {
    const { folder, fix } = repository({
      'a.yaml': save(FILES['a.yaml']),
      '.kubefit.yaml': save(FILES['.kubefit.yaml']),
    });
    await fix(fixes, ['a.yaml'], { records: 'all' });
    for (const name of Object.keys(FILES))
      expect.soft(readFileSync(join(folder, name)).equals(save(clean.read(name))), `${name} with ${form}`).toBe(true);
  }
});
