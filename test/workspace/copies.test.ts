import { join } from 'node:path';
import { expect, it } from 'vitest';
import { check, folderWith, kubefit } from '../support/cli';
import { startLanguageServer } from '../support/lsp';
import { configMap, crdOf, described } from '../support/manifests';
import { describeWith } from '../support/tools';
import { chart, crdText, envWith, errorsOf, templated, under, yamlOf } from '../support/repository';

const SOURCE = 'config/crd/bases/ferries.yaml';
const GO_TYPES = `// +groupName=example.com
package v1

import metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

// +kubebuilder:object:root=true
type Ferry struct {
	metav1.TypeMeta   \`json:",inline"\`
	metav1.ObjectMeta \`json:"metadata,omitempty"\`
}
`;

/** The CRD fits as it is written, and not with what `config/default` adds to it. */
function repository() {
  const crd = yamlOf(
    crdOf(
      'ferries',
      Object.fromEntries(
        Array.from({ length: 250 }, (_, index) => [
          `field${index}`,
          described(960, String.fromCharCode(97 + (index % 26))),
        ]),
      ),
    ),
  );
  return {
    '.git/HEAD': '',
    [SOURCE]: crd,
    'config/crd/kustomization.yaml': 'resources: [bases/ferries.yaml]\n',
    'config/default/kustomization.yaml': `resources: [../crd]\ncommonAnnotations: {note: ${'n'.repeat(8000)}}\n`,
    'dist/install.yaml': `${configMap('a', 1)}---\n${crd}`,
    ...under('chart', chart({ 'templates/crd.yaml': templated(crd) })),
  };
}

describeWith(['helm4', 'kustomize'], 'copies of a CRD', () => {
  const env = () => envWith('helm4', 'kustomize');
  const sizeFindings = ({ diagnostics }) =>
    diagnostics.filter(({ code }) => code === 'annotation-too-long' || code === 'near-limit');

  it('give one finding at the source, judged by the largest, and are all listed', () => {
    const result = check([], { cwd: folderWith(repository()), env: env() });
    expect(result.objects.filter(({ name }) => name === 'ferries.example.com')).toHaveLength(5);
    expect(sizeFindings(result)).toMatchObject([
      {
        code: 'annotation-too-long',
        file: SOURCE,
        message: expect.stringContaining('the build of config/default, the largest of 5 copies'),
      },
    ]);
    const listed = sizeFindings(result)[0]
      .related.filter(({ message }) => message.startsWith('Copy'))
      .map(({ file }) => file);
    expect(listed.sort()).toEqual([
      'chart/templates/crd.yaml',
      'config/crd/kustomization.yaml',
      'config/default/kustomization.yaml',
      'dist/install.yaml',
    ]);
    expect(result.status).toBe(1);
  });

  it('share one row of the table, unless all are asked for', () => {
    const options = { cwd: folderWith(repository()), env: env() };
    const rows = (...flags: string[]) =>
      kubefit(['check', ...flags], options)
        .stdout.split('\n')
        .filter((line) => line.includes(' CRD/ferries'));
    expect(rows()).toEqual([expect.stringContaining('via config/default, the largest of 5 copies')]);
    expect(rows('--all')).toHaveLength(5);
  });

  it('have their source in the Go types, where there are any', () => {
    const result = check([], {
      cwd: folderWith({ ...repository(), 'go.mod': 'module example.com/ferries\n', 'api/v1/types.go': GO_TYPES }),
      env: env(),
    });
    expect(sizeFindings(result)).toMatchObject([
      { file: 'api/v1/types.go', message: expect.stringContaining('6 copies') },
    ]);
  });

  it('are not two releases of one CRD', () => {
    expect(
      errorsOf(check([], { cwd: folderWith({ 'v1.yaml': crdText(300_000), 'v2.yaml': crdText(310_000) }) })).map(
        ({ file }) => file,
      ),
    ).toEqual(['v1.yaml', 'v2.yaml']);
  });

  it('are what a fit aims at, and a second fit changes nothing', () => {
    const options = { cwd: folderWith(repository()), env: env() };
    expect(kubefit(['fix', '--fit', '--write', SOURCE], options)).toMatchObject({ status: 0 });
    expect(errorsOf(check(['config'], options))).toEqual([]);
    expect(kubefit(['fix', '--fit', '--check', SOURCE], options)).toMatchObject({ status: 0 });
  });

  it('speak in the open source file, and follow what is typed there', async () => {
    const folder = folderWith(repository());
    const source = await (await startLanguageServer({ folders: [folder], env: env() })).open(join(folder, SOURCE));
    const isTooLong = ({ code }) => code === 'annotation-too-long';
    expect((await source.diagnostics((found) => found.some(isTooLong))).find(isTooLong).message).toContain(
      'config/default',
    );
    for (const letter of 'abcdefghijkl') await source.replace(letter.repeat(960), 'short');
    expect(await source.codes()).not.toContain('annotation-too-long');
  });
});
