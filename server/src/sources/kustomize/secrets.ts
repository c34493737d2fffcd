import { generatorsOf } from './references';
import { getEntries, getString } from '../../core/model/access';
import { NULL } from '../../core/model/build';
import { YamlFile } from '../../core/yaml/file';
import { SAVED } from '../../host/files';
import type { Input, KustomizeTree } from './tree';

/** A line that is no `KEY=VALUE` is what kustomize complains of, and quotes. */
const valueIn = (assignment: string): string => assignment.replace(/^[^=]*=/, '');

function secretsIn({ file, reference }: Input): string[] {
  const text = SAVED.readIfPresent(file) ?? '';
  if (/^secretGenerator$/i.test(String(reference.path[0])))
    return text.split('\n').flatMap((line) => [line, valueIn(line)]);
  if (!text.includes('Secret')) return [];
  const secrets = YamlFile.read(text)
    .documents.map(({ tree }) => tree?.root.value)
    .filter((value) => getString(value, 'kind') === 'Secret');
  return secrets
    .flatMap((secret) => [...getEntries(secret, 'data'), ...getEntries(secret, 'stringData')])
    .map(([, value]) => getString(value) ?? '');
}

/** The values of all Secrets that a kustomization reads or makes, to keep them out of its error messages. */
export function secretsOf(tree: KustomizeTree): string[] {
  const literals = tree.kustomizations
    .flatMap(({ value }) => generatorsOf(value ?? NULL))
    .flatMap(({ kind, literals }) => (kind === 'Secret' ? literals : []));
  return [...literals.map(valueIn), ...tree.inputs.flatMap(secretsIn)];
}
