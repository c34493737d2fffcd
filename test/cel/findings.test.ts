import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { check, folderWith, kubefit, writeTree } from '../support/cli';
import { crdOf } from '../support/manifests';
import { chart, envWith, under, yamlOf } from '../support/repository';
import { describeWith, sharedPath } from '../support/tools';
import { checked } from '../support/workspace';
import { costing, ferries, HOSTS, listOf, mapOf, objectOf, text, withRules } from './support';

async function judged(crd: object | string, versions?: string, settings = '') {
  const yaml = typeof crd === 'string' ? crd : yamlOf(crd);
  const flags = versions ? { 'kubernetes-version': [versions] } : {};
  const result = await checked({ 'crd.yaml': yaml, ...(settings && { '.kubefit.yaml': settings }) }, { flags });
  const findings = result.findings.filter(({ code }) => /^cel-|near-limit/.test(code.name));
  const textAt = ({ range: { start, end } }) => yaml.split('\n')[start.line].slice(start.character, end.character);
  return { ...result, ...result.objects[0], findings, codes: findings.map(({ code }) => code.name), textAt };
}

describe('the limits', () => {
  it.each([
    [[8_999_999], [], 'ok'],
    [[9_000_000], ['near-limit'], 'warning'],
    [[10_000_000], ['near-limit'], 'warning'],
    [[10_000_001], ['cel-rule-too-costly'], 'error'],
    [Array(20).fill(5_000_000), ['near-limit'], 'warning'],
    [[...Array(20).fill(5_000_000), 3], ['cel-schema-too-costly'], 'error'],
  ])('%#', async (costs, codes, level) => {
    const result = await judged(costing(...costs));
    expect(result).toMatchObject({ codes, costMeter: { level }, verdict: level === 'error' ? 'tooLarge' : 'fits' });
    expect(result.cel[0].expressions.map(({ cost }) => Number(cost)).sort()).toEqual(costs.toSorted());
  });

  it('hold for each version apart, and a repeated version repeats only its errors', async () => {
    const { properties } = costing(9_500_000, 12_000_000).spec.versions[0].schema.openAPIV3Schema.properties.spec;
    const { codes, cel } = await judged(crdOf('ferries', properties, properties, { name: text() }));
    expect(codes.sort()).toEqual(['cel-rule-too-costly', 'cel-rule-too-costly', 'near-limit']);
    expect(cel.map(({ version, total }) => [version, total])).toEqual([
      ['v1', '21500000'],
      ['v2', '21500000'],
    ]);
  });

  it('follow warnAt and silencing, and leave a CRD without rules as it was', async () => {
    expect((await judged(costing(6_000_000), undefined, 'warnAt: 0.5\n')).codes).toEqual(['near-limit']);
    expect((await judged(`# kubefit:ignore cel-rule-too-costly\n${yamlOf(costing(11_000_000))}`)).codes).toEqual([]);
    expect(Object.keys((await judged(ferries({ name: text() }))).objects[0])).not.toContain('cel');
  });
});

describe('the cause', () => {
  const messageOf = async (crd: object, versions?: string) => (await judged(crd, versions)).findings[0].message;

  it('is each missing bound, with its place', async () => {
    const routes = withRules(
      listOf(objectOf({ host: text(), note: text(3) })),
      "self.all(r, r.host.contains('a') && r.note != 'b')",
    );
    const { findings, textAt } = await judged(ferries({ routes }));
    const [{ message, location, related }] = findings;
    expect(message).toContain('1,048,575 items, since `spec.routes` has no `maxItems`');
    expect(message).toContain('3,145,726 bytes, since `spec.routes.host` has no `maxLength`');
    expect(message).toContain('"estimated rule cost exceeds budget by factor of more than 100x"');
    expect(message).not.toContain('note');
    expect([location, ...related.map((each) => each.location)].map(textAt).sort()).toEqual(['host', 'routes', 'rule']);
  });

  it('may be a list or map above the rule', async () => {
    const message = await messageOf(ferries({ ports: mapOf(listOf(withRules(text(1000), "self.contains('a')"), 5)) }));
    expect(message).toContain('1,048,576 runs, since `spec.ports` has no `maxProperties`; 4,000 bytes');
  });

  it('may be a size that no bound decides', async () => {
    const rule = { rule: 'true', messageExpression: "'is ' + string(self)" };
    expect(await messageOf(ferries({ count: withRules({ type: 'integer' }, rule) }))).toMatch(
      /^The messageExpression on `spec.count` .* cannot tell how large `string\(self\)`/,
    );
  });
});

describe('a rule that does not compile', () => {
  it('has no cost, says why at its place, and makes the total a lower bound', async () => {
    const result = await judged(ferries({ name: text(5) }, "self.name != 'a' && self.nmae != 'b'", "self.name != 'c'"));
    expect(result).toMatchObject({ verdict: 'unmeasured', codes: ['cel-rule-invalid'] });
    expect(result.textAt(result.findings[0].location)).toBe('self.nmae');
    expect(result.cel).toMatchObject([{ total: '3', certainty: 'at-least' }]);
    expect(result.cel[0].expressions[0]).toEqual({
      path: expect.stringMatching(/0\/rule$/),
      error: expect.stringContaining('nmae'),
    });
  });

  it('is placed within a rule that is folded and quoted', async () => {
    const crd = yamlOf(ferries({ name: text(5) }, 'RULE'));
    const { findings, textAt } = await judged(
      crd.replace('RULE', `'self.name != ''a''\n${' '.repeat(30)}&& self.nmae != ''b'''`),
    );
    expect(findings.map(({ location }) => textAt(location))).toEqual(['self.nmae']);
  });

  it('hides no other error', async () => {
    const { codes } = await judged(ferries({ hosts: withRules(listOf(text()), 'self.(', HOSTS) }));
    expect(codes).toEqual(['cel-rule-invalid', 'cel-rule-too-costly', 'cel-schema-too-costly']);
  });
});

describe('releases', () => {
  const port = { 'x-kubernetes-int-or-string': true, maxLength: 10 };
  const byLength = ferries({ ports: listOf(withRules(port, "self.matches('^[a-z]+$')"), 100) });
  const sorting = ferries({ ports: withRules(listOf({ type: 'integer' }, 10), 'self.sort() == self') });

  it('where none is chosen, says which would decide otherwise', async () => {
    const { findings, verdict } = await judged(byLength);
    expect({ verdict, findings }).toMatchObject({
      verdict: 'fits',
      findings: [
        { severity: 'info', message: expect.stringMatching(/^Kubernetes 1.32 and 1.33 would refuse .* int-or-string/) },
      ],
    });
    const root = ferries({});
    Object.assign(
      root.spec.versions[0].schema.openAPIV3Schema,
      withRules({}, 'self.metadata.name.contains(self.metadata.name)'),
    );
    expect((await judged(root)).findings.at(-1).message).toMatch(/^Kubernetes 1.37 would take/);
  });

  it('where none is chosen, estimates a rule under the release that it needs', async () => {
    const { findings, cel, verdict } = await judged(sorting);
    expect(findings).toMatchObject([
      { severity: 'warning', message: expect.stringContaining('uses sort(), so it needs 1.35') },
    ]);
    expect({ cel, verdict }).toEqual({ cel: (await judged(sorting, '1.35')).cel, verdict: 'fits' });
  });

  it('every chosen one must take the CRD, and the figures are for the worst', async () => {
    expect((await judged(byLength, '1.34,1.37')).codes).toEqual([]);
    expect(await judged(byLength, '1.34, v1.33.4')).toMatchObject({
      codes: ['cel-rule-too-costly'],
      costMeter: { kubernetesVersion: '1.33' },
      cel: [{ total: '62914700' }],
    });
    expect(await judged(sorting, '1.35,1.34')).toMatchObject({
      codes: ['cel-needs-newer-release'],
      verdict: 'tooLarge',
    });
  });

  it('come from the flag, else from the settings', async () => {
    for (const setting of ['"1.33"', '1.33', '["1.35", "1.33"]']) {
      expect((await judged(byLength, undefined, `kubernetesVersion: ${setting}\n`)).codes).toEqual([
        'cel-rule-too-costly',
      ]);
    }
    expect((await judged(byLength, '1.34', 'kubernetesVersion: "1.33"\n')).codes).toEqual([]);
    await expect(judged(byLength, undefined, 'kubernetesVersion: 1.40\n')).rejects.toThrow(/in quotes/);
    await expect(judged(byLength, 'latest')).rejects.toThrow(
      '--kubernetes-version takes releases such as 1.34, not "latest".',
    );
  });

  it('outside the range give a marked estimate', async () => {
    expect((await judged(byLength, '1.41')).cel).toMatchObject([{ certainty: 'estimate' }]);
    expect((await judged(byLength, '1.29')).findings[0].message).toMatch(
      /costs about .* an estimate for Kubernetes 1.29, by 1.32/,
    );
    const unknown = ferries({ name: text() }, 'self.name.isNew()');
    expect((await judged(unknown, '1.41')).findings).toMatchObject([{ severity: 'warning', unmeasured: true }]);
  });
});

describe('the command line', () => {
  it('lists the costliest rules in explain, and their growth since a base', () => {
    const crd = (maxItems: number, ...rules: string[]) => ({
      'crd.yaml': yamlOf(ferries({ hosts: withRules(listOf(text(250), maxItems), ...rules, HOSTS) })),
    });
    const cwd = folderWith(crd(100));
    const identity = ['-c', 'user.name=test', '-c', 'user.email=test@example.com', '-c', 'commit.gpgsign=false'];
    for (const args of ['init -q', 'add .', 'commit -qm Start'])
      execFileSync('git', [...identity, ...args.split(' ')], { cwd });
    writeTree(cwd, crd(10_000, 'size(self) > 0'));

    expect(kubefit(['explain', 'crd.yaml'], { cwd }).stdout).toMatch(
      /30% +3,070,002 +spec.hosts: self.all.*crd.yaml:\d+:\d+\n +10,000 items, since `spec.hosts` has `maxItems: 10000`/,
    );
    expect(check(['--base', 'HEAD'], { cwd }).objects[0].growth.cel).toMatchObject([
      { baseTotal: '30702', total: '3070005', expressions: [{ baseCost: '30702', growth: '3039300' }, { cost: '3' }] },
    ]);
    expect(kubefit(['check', '--base', 'HEAD'], { cwd }).stdout).toMatch(
      /\+3,039,300 spec.hosts: self.all.* \(now 30% of its limit\)/,
    );
    expect(kubefit(['check', '--base', 'HEAD', '--format', 'markdown'], { cwd }).stdout).toContain(
      '| +3,039,303 | 3,070,005 | 3% |',
    );
  });
});

describeWith(['helm4', 'kustomize'], 'charts and kustomizations', () => {
  it('are judged as they are rendered', () => {
    const crd = yamlOf(ferries({ hosts: withRules(listOf(text(250), 100), HOSTS) }));
    const path = '/spec/versions/0/schema/openAPIV3Schema/properties/spec/properties/hosts/maxItems';
    const patches = [
      { target: { kind: 'CustomResourceDefinition' }, patch: yamlOf([{ op: 'replace', path, value: 50_000 }]) },
    ];
    const cwd = folderWith({
      ...under(
        'chart',
        chart({
          'values.yaml': 'hosts: 40000\n',
          'templates/crd.yaml': crd.replace('maxItems: 100', 'maxItems: {{ .Values.hosts }}'),
        }),
      ),
      ...under('app', {
        'crd.yaml': crd.replaceAll('ferries', 'tugs'),
        'kustomization.yaml': yamlOf({ resources: ['crd.yaml'], patches }),
      }),
    });
    const { diagnostics } = check([], { cwd, env: envWith('helm4', 'kustomize') });
    const line = crd.split('\n').findIndex((each) => each.includes('- rule:')) + 1;
    expect(diagnostics.map(({ file, line, code }) => [file, line, code]).sort()).toEqual([
      ['app/crd.yaml', line, 'cel-rule-too-costly'],
      ['chart/templates/crd.yaml', line, 'cel-rule-too-costly'],
    ]);
  });
});

describeWith(['shared'], 'public CRDs', () => {
  const read = (name: string) => readFileSync(sharedPath('cel', name), 'utf8');

  it('that 1.33 refused: by the same factor, and with a note where no release is chosen', async () => {
    const crd = read('agentgateway-policy-refused-by-1-33.yaml');
    expect((await judged(crd, '1.33')).findings[0].message).toContain('exceeds budget by factor of 1.006640x');
    expect((await judged(crd)).findings[0].message).toMatch(/^Kubernetes 1.32 and 1.33 would refuse/);
  });

  it('have the recorded figures in the JSON', async () => {
    const { objects } = await judged(read('istio-crds.yaml'));
    const listed = objects.flatMap(({ name, cel = [] }) => cel.map((version) => ({ crd: name, ...version })));
    expect(listed).toEqual(JSON.parse(read('expected.json'))['istio-crds.yaml']);
  });
});
