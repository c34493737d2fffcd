/** A marker is planted wherever a secret can be, the input is broken, and the marker must show nowhere. */
import { join, relative } from 'node:path';
import fc from 'fast-check';
import { expect, it } from 'vitest';
import { folderWith, kubefit, type Tree } from '../support/cli';
import { startLanguageServer } from '../support/lsp';
import { indented } from '../support/manifests';
import { chart, envWith, under } from '../support/repository';
import { describeWith } from '../support/tools';
import { checked } from '../support/workspace';
import { useEnv } from './support';

const MARKER = 'Zq7Xw';
/** Also as base64, and as Go prints bytes. */
const SHOWN = new RegExp([MARKER, btoa(MARKER).slice(0, 6), [...Buffer.from(MARKER)].join(' ')].join('|'), 'i');

const secret = (value: string) => `apiVersion: v1\nkind: Secret\nmetadata:\n  name: a\nstringData:\n  pin: ${value}\n`;
const page = (tag: string) => chart({ 'values.yaml': 'note: plain\n', 'templates/a.yaml': secret(tag) });
const UNQUOTED = page('{{ .Values.note }}');

/** Each gives the files of a folder, from what stands for the secret. */
const PLACES: Record<string, (value: string, folder: string) => Tree> = {
  literal: (value) => ({
    'kustomization.yaml': `secretGenerator:\n- name: a\n  literals:\n  - pin=${value}\n  - ${value}\n`,
  }),
  'env-file': (value) => ({
    'kustomization.yaml': 'secretGenerator: [{name: a, envs: [a.env]}]\n',
    'a.env': Buffer.from(`pin=${value}\xff\n`, 'latin1'),
  }),
  'file-name': (value) => ({ 'kustomization.yaml': `secretGenerator:\n- name: a\n  files:\n  - pin=${value}\n` }),
  generator: (value) => ({
    'kustomization.yaml': 'generators: [g.yaml]\n',
    'g.yaml': `apiVersion: builtin\nkind: SecretGenerator\nmetadata: {name: a}\nliterals:\n- ${value}\n`,
  }),
  resource: (value) => ({ 'kustomization.yaml': 'resources: [a.yaml, a.yaml]\n', 'a.yaml': secret(value) }),
  'inline-patch': (value) => ({
    'kustomization.yaml': `patches:\n- patch: |\n${indented(`${secret(value)} bad: indent\n`, 4)}`,
  }),
  'inline-merge': (value) => ({
    'kustomization.yaml': `patchesStrategicMerge:\n- |\n${indented(`${secret(value)} bad: indent\n`, 2)}`,
  }),
  'values-inline': (value) => ({
    'kustomization.yaml': `helmCharts:\n- name: demo\n  valuesInline:\n    note: ${JSON.stringify(value)}\n`,
    ...under('charts/demo', UNQUOTED),
  }),
  address: (value) => ({
    'kustomization.yaml': `resources: [${JSON.stringify(`https://a:${value}@example.invalid/a?token=${value}`)}]\n`,
  }),
  values: (value) => ({ ...UNQUOTED, 'values.yaml': `note: ${JSON.stringify(value)}\n` }),
  'values-as-written': (value) => ({ ...UNQUOTED, 'values.yaml': `note: ${value}\n` }),
  braces: (value) => ({ ...page('{ { {{ .Values.note }} } }'), 'values.yaml': `note: ${JSON.stringify(value)}\n` }),
  argument: (value) => page(`{{ indent "${value}" 4 }}`),
  refusal: (value) => ({
    ...page('{{ fail (printf "bad: %s" .Values.note) }}'),
    'values.yaml': `note: ${JSON.stringify(value)}\n`,
  }),
  tpl: (value) => ({
    ...page('{{ tpl .Values.note . }}'),
    'values.yaml': `note: ${JSON.stringify(`{{ ${value} }}`)}\n`,
  }),
  schema: (value) => ({
    ...UNQUOTED,
    'values.yaml': `note: ${JSON.stringify(value)}\n${JSON.stringify(value)}: 1\n`,
    'values.schema.json': '{"properties": {"note": {"pattern": "^a$"}}, "additionalProperties": false}',
  }),
  argocd: (value, folder) => ({
    ...under('c', UNQUOTED),
    'app.yaml': `apiVersion: argoproj.io/v1alpha1
kind: Application
metadata: {name: ${folder}}
spec:
  source:
    repoURL: https://example.invalid/repo
    path: ${folder}/c
    helm:
      values: ${JSON.stringify(`note: ${JSON.stringify(value)}`)}
      parameters: [{name: other, value: ${JSON.stringify(value)}}]
`,
  }),
  flux: (value, folder) => ({
    ...under('c', page('{{ .Values.note }}{{ .Values.pin }}')),
    'release.yaml': `apiVersion: helm.toolkit.fluxcd.io/v2
kind: HelmRelease
metadata: {name: ${folder}, namespace: flux-system}
spec:
  chart: {spec: {chart: ./${folder}/c, sourceRef: {kind: GitRepository, name: flux-system}}}
  values: {note: ${JSON.stringify(value)}}
  valuesFrom: [{kind: Secret, name: ${folder}}]
---
apiVersion: v1
kind: Secret
metadata: {name: ${folder}, namespace: flux-system}
stringData: {values.yaml: ${JSON.stringify(`pin: ${value}`)}}
`,
  }),
};

const REPOSITORY = { '.git/config': '[remote "origin"]\n\turl = https://example.invalid/repo\n' };

function planted(valuesFor: (place: string) => string[]): Tree {
  const folders = Object.entries(PLACES).flatMap(([place, filesFor]) =>
    valuesFor(place).map((value, index) => under(`${place}-${index}`, filesFor(value, `${place}-${index}`))),
  );
  return Object.assign({}, REPOSITORY, ...folders);
}

describeWith(['kustomize', 'helm4'], 'a secret in broken input', () => {
  it('is in no finding, however the input is broken', async () => {
    useEnv(envWith('kustomize', 'helm4'));
    const before = fc.constantFrom(
      '*',
      '&',
      '!',
      '!!int ',
      '[',
      '{',
      '{ { ',
      '"',
      "'",
      '@',
      '%',
      '- ',
      '? ',
      '\t',
      'a: b: ',
      '',
    );
    const after = fc.constantFrom('==', ': [', '\n bad', ' } }', '"', '\\', '%Q', ',,', '');
    const values = fc.sample(fc.tuple(before, after), { seed: 1, numRuns: 4 * Object.keys(PLACES).length });
    const result = await checked(planted(() => values.splice(0, 4).map(([start, end]) => start + MARKER + end)));
    expect(result.codes.filter((code) => code === 'unreadable').length).toBeGreaterThan(40);
    expect(result.findings.filter((finding) => SHOWN.test(JSON.stringify(finding)))).toEqual([]);
  });

  const files = planted(() => [`*${MARKER}`]);

  it.each([
    'check',
    'check --format json',
    'check --format sarif',
    'check --format github',
    'check --format markdown',
    'argocd forecast',
  ])('is not in the output of %s', (command) => {
    const { stdout, stderr } = kubefit(command.split(' '), {
      cwd: folderWith(files),
      env: envWith('kustomize', 'helm4'),
    });
    expect(stdout + stderr).toContain('Helm cannot render this chart');
    expect(stdout + stderr).not.toMatch(SHOWN);
  });

  it('breaks the input in each place, where it starts with a star', async () => {
    useEnv(envWith('kustomize', 'helm4'));
    const { findings, folder } = await checked(files);
    const broken = findings
      .filter(({ code }) => code.name === 'unreadable')
      .map(({ location }) => relative(folder, location.file));
    expect(Object.keys(PLACES).filter((place) => !broken.some((file) => file.startsWith(`${place}-0`)))).toEqual([]);
  });

  it('is in no message or log of the language server', async () => {
    const folder = folderWith(files);
    const { client, open } = await startLanguageServer({ folders: [folder], env: envWith('kustomize', 'helm4') });
    let said = '';
    for (const stream of [client.server.stdout, client.server.stderr]) stream.on('data', (chunk) => (said += chunk));
    for (const name of Object.keys(files).filter((name) => /-0\/(kustomization|Chart|app|release)\.yaml$/.test(name)))
      await (await open(join(folder, name))).diagnostics();
    expect(said).toContain('Helm cannot render this chart');
    expect(said).not.toMatch(SHOWN);
  });
});
