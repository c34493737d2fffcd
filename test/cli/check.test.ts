import { mkdirSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { stringify } from 'yaml';
import { check, folderWith, kubefit } from '../support/cli';
import { configMap, crdOf, described } from '../support/manifests';

const SMALL = configMap('small', 10);
const LARGE = configMap('large', 300_000);
const inFolder = (files, ...args: string[]) => check(args, { cwd: folderWith(files) });
const piped = (input: string | object, ...args: string[]) =>
  check(['-', ...args], {
    cwd: folderWith(),
    input: typeof input === 'string' ? input : stringify(input, { aliasDuplicateObjects: false }),
  });

describe('findings', () => {
  it('say how far over, why, what the cluster prints and what would work, on the name', () => {
    const { status, objects, diagnostics } = inFolder({ 'a.yaml': `${SMALL}---\n${LARGE}` });
    expect(status).toBe(1);
    expect(objects).toMatchObject([
      { name: 'small', line: 1, endLine: 6, file: 'a.yaml' },
      { name: 'large', line: 8, endLine: 13, source: 'manifest', apply: ['client-side'] },
    ]);
    expect(diagnostics).toMatchObject([
      { code: 'annotation-too-long', severity: 'error', line: 11, column: 9, endColumn: 14, related: [{ line: 13 }] },
    ]);
    const over = (objects[1].annotationBytes - 262_144).toLocaleString('en');
    expect(diagnostics[0].message).toMatch(
      new RegExp(
        `${over} bytes over.*copies the whole object.*Too long.*Server-side apply and create would work.*from the default`,
      ),
    );
  });

  it('warn before a limit, and tell of doubling with both stored sizes', () => {
    const { status, codes, objects, diagnostics } = piped(configMap('near', 250_000));
    expect([status, codes]).toEqual([0, ['near-limit', 'annotation-doubling']]);
    for (const mode of ['client-side', 'server-side'])
      expect(diagnostics[1].message).toContain(objects[0].modes[mode].storedBytes.toLocaleString('en'));
    expect(piped(LARGE, '--apply', 'server-side')).toMatchObject({
      status: 0,
      diagnostics: [{ code: 'annotation-doubling', severity: 'hint' }],
    });
  });

  it('follow every mode that is named', () => {
    expect(piped(configMap('huge', 1_100_000), '--apply', 'client-side,server-side,create').codes).toEqual([
      'annotation-too-long',
      'data-too-large',
    ]);
  });

  it('mark what is estimated', () => {
    const resource = { apiVersion: 'example.com/v1', kind: 'Oven', metadata: { name: 'a' } };
    expect(piped(resource).objects[0]).toMatchObject({
      certainty: 'estimate',
      modes: { create: { certainty: 'estimate' } },
    });
    const clusterWide = crdOf('ovens', {});
    clusterWide.spec.scope = 'Cluster';
    const [crd, oven] = piped(`${stringify(clusterWide)}---\n${stringify(resource)}`).objects;
    expect([crd.modes.create.certainty, oven.certainty]).toEqual(['exact', 'exact']);
    expect(piped(resource).objects[0].annotationBytes - oven.annotationBytes).toBe(',"namespace":"default"'.length);
  });

  it('measure a v1beta1 CRD, with a note', () => {
    const modern = crdOf('ovens', { a: described(5000) }, { a: described(5000) });
    const versions = modern.spec.versions.map((version) => ({ ...version, schema: undefined }));
    const legacy = {
      ...modern,
      apiVersion: 'apiextensions.k8s.io/v1beta1',
      spec: { ...modern.spec, preserveUnknownFields: false, versions, validation: modern.spec.versions[0].schema },
    };
    const { objects, diagnostics } = piped(legacy);
    expect(diagnostics).toMatchObject([{ code: 'removed-api-version', message: expect.stringContaining('1.22') }]);
    expect(objects[0].modes.create.storedBytes).toBe(
      piped(modern).objects[0].modes.create.storedBytes + 'beta1'.length,
    );
  });

  it('name repeats only near a limit, also where their descriptions differ', () => {
    const pod = (bytes, letter) => ({ type: 'object', properties: { image: described(bytes, letter) } });
    expect(piped(crdOf('ovens', { a: pod(5000, 'x'), b: pod(5000, 'x') }))).toMatchObject({
      codes: [],
      objects: [{ duplicates: [{ count: 2 }] }],
    });
    const [finding] = piped(crdOf('ovens', { a: pod(125_000, 'x'), b: pod(125_000, 'y') })).diagnostics.filter(
      ({ code }) => code === 'duplicate-subtree',
    );
    expect(finding).toMatchObject({
      message: expect.stringContaining('spec.a occurs 2 times, with different descriptions'),
      related: [{}, {}],
    });
  });

  it('tell of versions that almost share their storage', () => {
    const messages = (second) =>
      piped(crdOf('ovens', { a: described(20_000) }, second)).diagnostics.map(({ message }) => message);
    expect(messages({ a: described(20_000) })).toEqual([]);
    expect(messages({ a: described(20_000, 'y') })).toEqual([expect.stringContaining('only in descriptions')]);
    expect(messages({ a: described(20_000), b: { type: 'string' } })).toEqual([
      expect.stringContaining('in only 1 place'),
    ]);
    expect(messages({ b: described(20_000) })).toEqual([]);
  });

  it('refuse $ref as a keyword, and not as a property or in a default', () => {
    expect(piped(crdOf('ovens', { a: { $ref: '#/definitions/a' } }))).toMatchObject({
      status: 1,
      codes: ['schema-ref'],
    });
    expect(
      piped(crdOf('ovens', { $ref: { type: 'object', default: { $ref: 'a' } }, definitions: { type: 'string' } }))
        .codes,
    ).toEqual([]);
  });

  it("never show a Secret's values", () => {
    const secret = (value) => `apiVersion: v1\nkind: Secret\nmetadata: {name: s}\nstringData:\n  key: ${value}\n`;
    const cwd = folderWith({
      'a.yaml': secret('hunter2'.repeat(200_000)),
      'b.yaml': secret('*hunter2'),
      'c.yaml': secret('!!int hunter2'),
      'd.yaml': secret('"hunter2'),
    });
    for (const args of [
      ['check'],
      ['check', '--format', 'json'],
      ['explain', '.'],
      ['explain', '.', '--format', 'json'],
    ]) {
      const { status, stdout, stderr } = kubefit(args, { cwd });
      expect([status, (stdout + stderr).includes('hunter2')]).toEqual([2, false]);
    }
  });
});

describe('settings', () => {
  it('take the apply mode from the flag, then paths, then the top level, then the Makefile', () => {
    const files = { 'crd/a.yaml': LARGE, Makefile: 'install:\n\tkubectl create -f crd/\n' };
    const choice = (config, ...args) => inFolder({ ...files, '.kubefit.yaml': config }, ...args).objects[0];
    const paths = 'apply: [client-side, create]\npaths: [{match: "crd/**", apply: server-side}]';
    expect(choice('')).toMatchObject({ apply: ['create'], applySource: 'kubectl in the Makefile (install)' });
    expect(choice('apply: [client-side, create]')).toMatchObject({
      apply: ['client-side', 'create'],
      applySource: '.kubefit.yaml',
    });
    expect(choice(paths)).toMatchObject({ apply: ['server-side'], applySource: expect.stringContaining('crd/**') });
    expect(choice(paths, '--apply', 'create')).toMatchObject({ apply: ['create'], applySource: 'the --apply flag' });
  });

  it('come from the nearest file, or the one named', () => {
    const files = {
      '.kubefit.yaml': 'limits: {annotations: 100}',
      'a.yaml': SMALL,
      'inner/.kubefit.yaml': 'warnAt: 0.0001',
      'inner/b.yaml': SMALL,
      'other.yaml': 'apply: create',
    };
    expect(inFolder(files).codes).toEqual(['annotation-too-long', 'near-limit']);
    expect(inFolder(files, '--config', 'other.yaml').codes).toEqual([]);
  });

  it('set budgets', () => {
    const config = (budget) => `objects: [{match: "ConfigMap/sm*", budget: ${budget}}]`;
    const { annotationBytes } = piped(SMALL).objects[0];
    expect(inFolder({ 'a.yaml': SMALL, '.kubefit.yaml': config(annotationBytes) }).status).toBe(0);
    expect(inFolder({ 'a.yaml': SMALL, '.kubefit.yaml': config(annotationBytes - 1) })).toMatchObject({
      status: 1,
      codes: ['over-budget'],
    });
  });

  it('silence codes, as a comment does for its own object', () => {
    expect(inFolder({ 'a.yaml': LARGE, '.kubefit.yaml': 'silence: [annotation-too-long]' })).toMatchObject({
      status: 0,
      codes: [],
    });
    expect(piped(`# kubefit:ignore near-limit annotation-too-long\n${LARGE}---\n${LARGE}`).diagnostics).toMatchObject([
      { line: 12 },
    ]);
    const item = (comment) => `- ${LARGE.replace('\n', `${comment}\n`).trimEnd().replaceAll('\n', '\n  ')}\n`;
    expect(
      piped(`apiVersion: v1\nkind: List\nitems:\n${item(' # kubefit:ignore annotation-too-long')}${item('')}`)
        .diagnostics,
    ).toMatchObject([{ line: 13 }]);
    expect(piped(`${LARGE}  note: |\n    # kubefit:ignore annotation-too-long\n`).status).toBe(1);
  });
});

describe('folders', () => {
  it('skip what is ignored or not for a cluster, and read what is named', () => {
    const skipped = [
      'vendor/a.yaml',
      'node_modules/a.yaml',
      'x/testdata/a.yaml',
      'bin/a.yaml',
      'out/a.yaml',
      'hack/a.yaml',
      'x/a.gen.yaml',
      'a.txt',
    ];
    const files = {
      ...Object.fromEntries([...skipped, 'x/keep.gen.yaml', 'é à/A.YML'].map((name) => [name, SMALL])),
      '.gitignore': 'out/\n*.gen.yaml\n',
      'x/.gitignore': '!keep.gen.yaml\n',
      '.kubefit.yaml': 'ignore: [hack]',
      'ci.yaml': 'jobs: {a: [',
      kubeconfig: 'apiVersion: v1\nkind: Config\n',
    };
    const { objects, status } = inFolder(files);
    expect([status, objects.map(({ file }) => file)]).toEqual([0, ['x/keep.gen.yaml', 'é à/A.YML']]);
    expect(inFolder(files, ...skipped).objects).toHaveLength(skipped.length);
    expect(inFolder(files, 'ci.yaml').status).toBe(2);
  });

  it('end at a loop of links', () => {
    const cwd = folderWith({ 'a/b.yaml': SMALL });
    mkdirSync(join(cwd, 'c'));
    for (const [target, link] of [
      ['..', 'a/up'],
      ['../a', 'c/a'],
      ['../c', 'a/c'],
      ['self.yaml', 'self.yaml'],
    ])
      symlinkSync(target, join(cwd, link));
    expect(check([], { cwd }).objects.map(({ file }) => file)).toEqual(['a/b.yaml']);
  });
});

describe('bad input', () => {
  it('gets file, line and cause, while other documents are measured', () => {
    const { status, objects, diagnostics } = inFolder({
      'a.yaml': `${LARGE}---\n${SMALL}\thalf: 1\n---\nkind: ConfigMap\n`,
    });
    expect([status, objects.length]).toEqual([2, 1]);
    expect(diagnostics.filter(({ code }) => code === 'unreadable')).toMatchObject([
      { file: 'a.yaml', line: 14, message: expect.stringContaining('tab') },
      { line: 16, message: expect.stringContaining('no apiVersion') },
    ]);
  });

  it('warns of text that kubectl passes over', () => {
    expect(piped(`${SMALL}... # end\n# note\n`).codes).toEqual([]);
    expect(piped(`${SMALL}...\n${LARGE}`)).toMatchObject({
      status: 0,
      diagnostics: [{ code: 'ignored-text', line: 8 }],
    });
    expect(piped(`${SMALL}---\n${LARGE}`.replaceAll('\n', '\r')).diagnostics).toMatchObject([
      { code: 'ignored-text', line: 7 },
    ]);
  });

  it.each([
    [['check', 'missing.yaml'], /missing.yaml: there is no such file/],
    [['check', '--aply', 'create'], /Unknown flag --aply/],
    [['check', '--apply', 'both'], /--apply takes client-side, server-side or create, not "both"/],
    [['check', '--format'], /--format needs a value/],
    [['check', '--config', 'bad.yaml'], /bad.yaml:1:1: Unknown key "aply"/],
    [['check', '--config', 'missing.yaml'], /missing.yaml: there is no such file/],
    [['check', '--object', 'ConfigMap/other'], /No object matches/],
    [['explain'], /needs a file/],
    [['chek'], /Unknown command "chek"/],
    [[], /Usage/],
  ])('%j is a wrong call', (args, message) => {
    expect(kubefit(args, { cwd: folderWith({ 'a.yaml': SMALL, 'bad.yaml': 'aply: create' }) })).toMatchObject({
      status: 2,
      stdout: '',
      stderr: expect.stringMatching(message),
    });
  });
});

describe('text', () => {
  it('has no colour in a pipe, and no control character from a file', () => {
    const { stdout } = kubefit(['check', '-'], { cwd: folderWith(), input: configMap('"a\\e[31m\\nb"', 300_000) });
    expect(stdout).toContain('ConfigMap/a\\u001b[31m\\u000ab');
    expect(stdout).not.toContain('\x1b');
  });

  it('gives help and the version', () => {
    expect(kubefit(['--help'])).toMatchObject({ status: 0, stdout: expect.stringContaining('explain') });
    expect(kubefit(['check', '--help'])).toMatchObject({ status: 0, stdout: expect.stringContaining('--apply MODES') });
    expect(kubefit(['--version']).stdout).toMatch(/^\d+\.\d+\.\d+\n$/);
  });
});
