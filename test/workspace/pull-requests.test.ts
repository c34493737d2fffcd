import { readFileSync, renameSync, rmSync } from 'node:fs';
import { createRequire } from 'node:module';
import { delimiter, join } from 'node:path';
import Ajv from 'ajv';
import addFormats from 'ajv-formats';
import { describe, expect, it } from 'vitest';
import { check, folderWith, kubefit, type Tree } from '../support/cli';
import { configMap, crdOf, described } from '../support/manifests';
import { describeWith } from '../support/tools';
import { chart, envWith, noise, under, yamlOf } from '../support/repository';
import { git, history } from './base/support';

/** `committed` is HEAD, and `changed` lies over it in the work tree. */
const repository = (committed: Tree, changed: Tree = {}) => history(committed, changed);

const crd = (properties: object) => yamlOf(crdOf('ferries', properties));
const growthOf = ({ objects }) => Object.fromEntries(objects.map(({ name, growth }) => [name, growth]));

describe('check --base', () => {
  it('gives growth, its causes and the room left, and leaves the repository as it was', () => {
    const cwd = repository(
      {
        'api/crd.yaml': crd({ route: described(100), deck: { type: 'object', properties: { old: described(500) } } }),
        'same.yaml': configMap('same', 1),
        'gone.yaml': configMap('gone', 1),
      },
      {
        'api/crd.yaml': crd({
          route: described(3100),
          deck: { type: 'object', properties: { cars: described(20_000) } },
        }),
        'new.yaml': configMap('new', 1),
      },
    );
    rmSync(join(cwd, 'gone.yaml'));
    renameSync(join(cwd, 'same.yaml'), join(cwd, 'moved.yaml'));
    const state = () => [
      readFileSync(join(cwd, '.git/index')),
      git(cwd, '--no-optional-locks', 'status', '--porcelain'),
      git(cwd, 'worktree', 'list'),
    ];
    const before = state();
    const result = check(['--base', 'HEAD'], { cwd });
    const [was, is] = [check(['-'], { input: git(cwd, 'show', 'HEAD:api/crd.yaml') }), result].map(
      ({ objects }) => objects[0].annotationBytes,
    );
    expect(growthOf(result)).toMatchObject({
      same: { status: 'unchanged', bytes: 0 },
      new: { status: 'added' },
      'ferries.example.com': { status: 'changed', baseBytes: was, bytes: is - was, roomBytes: 262_144 - is },
    });
    expect(result.objects[0].growth.fields).toMatchObject([
      { field: 'spec.deck.cars', change: 'added' },
      { field: 'spec.route', bytes: 3000 },
      { field: 'spec.deck.old', change: 'removed' },
    ]);
    expect(result.base.removed).toMatchObject([{ label: 'ConfigMap/gone', file: 'gone.yaml' }]);
    expect(kubefit(['check', '--base', 'HEAD'], { cwd: join(cwd, 'api') }).stdout).toMatch(
      /left +annotations +CRD\/ferries[^]*\+3,000 spec\.route/,
    );
    expect(state()).toEqual(before);
  });

  it('counts the room to a budget, and calls nothing new that the base could not measure', () => {
    const cwd = repository(
      { 'a.yaml': `${configMap('a', 1)}  bad: "\n` },
      { 'a.yaml': configMap('a', 1000), '.kubefit.yaml': 'objects: [{match: ConfigMap/a, budget: 2000}]\n' },
    );
    const result = check(['--base', 'HEAD'], { cwd });
    expect(result).toMatchObject({
      status: 0,
      base: { problems: [{ file: 'a.yaml' }] },
      objects: [{ growth: { status: 'unknown', roomBytes: 2000 - result.objects[0].annotationBytes } }],
    });
  });

  it('names what is wrong with a call', () => {
    const files = { 'a.yaml': configMap('a', 1) };
    expect(kubefit(['check', '--base', 'absent'], { cwd: repository(files) })).toMatchObject({
      status: 2,
      stderr: expect.stringContaining('absent names no commit'),
    });
    expect(kubefit(['check', '--base=--all'], { cwd: repository(files) })).toMatchObject({ status: 2, stdout: '' });
    expect(kubefit(['check', '--base', 'HEAD'], { cwd: folderWith(files) })).toMatchObject({
      status: 2,
      stderr: expect.stringContaining('needs a git repository'),
    });
  });
});

describeWith(['helm4', 'kustomize'], 'check --base, for generated objects', () => {
  it('follows Go types, charts, and generated names', () => {
    const types = (fields: string) =>
      `// +groupName=example.com\npackage v1\n\nimport metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"\n\ntype Ferry struct {\n\tmetav1.TypeMeta \`json:",inline"\`\n\tmetav1.ObjectMeta \`json:"metadata"\`\n${fields}}\n`;
    const cwd = repository(
      {
        'go.mod': 'module example.com/a\n',
        'api/v1/types.go': types(''),
        ...under('c', chart({ 'templates/a.yaml': configMap('charted', 1) })),
        'k/kustomization.yaml': 'configMapGenerator: [{name: made, files: [a.txt]}]\n',
        'k/a.txt': 'a',
      },
      {
        'api/v1/types.go': types('\tDeck string `json:"deck,omitempty"`\n'),
        'c/templates/a.yaml': configMap('charted', 11),
        'c/talk.pdf': noise(30_000),
        'k/a.txt': 'a'.repeat(101),
      },
    );
    const result = check(['--base', 'HEAD'], {
      cwd,
      env: { PATH: envWith('helm4', 'kustomize').PATH + delimiter + process.env.PATH },
    });
    expect(result.objects.map(({ source, growth }) => [source, growth.status, growth.fields[0].field])).toEqual([
      ['go', 'changed', 'deck'],
      ['helm', 'changed', 'data.text'],
      ['kustomize', 'changed', 'data["a.txt"]'],
    ]);
    expect(result.releases[0].growth).toMatchObject({
      status: 'changed',
      bytes: expect.closeTo(41_000, -3.5),
      fields: expect.arrayContaining([expect.objectContaining({ field: 'talk.pdf', change: 'added' })]),
    });
  });
});

describe('formats for CI', () => {
  const FILE = 'a b,%#[x].yaml';
  const NAME = '"<img src=x>|[a](http://b) 100%\\n::error::\\u001b[31m@all"';
  const report = (format: string) => {
    const cwd = repository(
      { [FILE]: configMap(NAME, 1) },
      { [FILE]: configMap(NAME, 300_000), 'broken.yaml': 'apiVersion: v1\nkind: "\n' },
    );
    const { status, stdout } = kubefit(['check', '--base', 'HEAD', '--format', format], { cwd });
    expect([status, stdout.includes('\u001b')]).toEqual([2, false]);
    return stdout;
  };

  it('writes SARIF that the 2.1.0 schema accepts', () => {
    const schema = createRequire(import.meta.url)('@microsoft/jest-sarif/lib/schemas/sarif-2.1.0-rtm.5.json');
    // It is written for an older draft, which names its own id differently and has no other feature that has changed.
    const validate = addFormats(new Ajv({ strict: false, unicodeRegExp: false })).compile({
      ...schema,
      $schema: undefined,
      id: undefined,
    });
    const log = JSON.parse(report('sarif'));
    expect([validate(log), validate.errors]).toEqual([true, null]);
    expect(validate({ ...log, runs: [{ ...log.runs[0], results: [{ level: 'loud' }] }] })).toBe(false);
    const { results, tool, invocations } = log.runs[0];
    expect(results.map(({ level, ruleIndex }) => [tool.driver.rules[ruleIndex].id, level])).toEqual([
      ['unreadable', 'error'],
      ['annotation-too-long', 'error'],
      ['growth', 'note'],
    ]);
    expect(decodeURIComponent(results[1].locations[0].physicalLocation.artifactLocation.uri)).toBe(FILE);
    expect([results[1].message.text.includes('\\[a\\]'), invocations[0].executionSuccessful]).toEqual([true, false]);
  });

  it('writes one workflow command for each finding, whatever the names hold', () => {
    const lines = report('github').trimEnd().split('\n');
    expect(lines.map((line) => line.split(' ')[0])).toEqual(['::error', '::error', '::notice', '1']);
    expect(lines[1]).toMatch(
      /^::error file=a b%2C%25#\[x\]\.yaml,line=4,.*title=kubefit annotation-too-long::ConfigMap .*100%25/,
    );
    expect(lines[1]).not.toContain('%0A::error');
  });

  it('writes Markdown in which names stay text', () => {
    const markdown = report('markdown');
    expect(markdown).toContain('+299,999 data.text');
    expect(markdown).not.toMatch(/(?<!\\)(<img|\]\(|@all)/);
    expect(
      markdown
        .split('\n')
        .filter((line) => line.startsWith('| +'))
        .map((row) => row.split(/(?<!\\)\|/).length),
    ).toEqual([9]);
  });
});
