import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync, readdirSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { expect, it, onTestFinished } from 'vitest';
import { check, folderWith, kubefit } from '../../support/cli';
import { configMap } from '../../support/manifests';
import { describeWith, program, projectPath } from '../../support/tools';
import { chart, crdText, envWith, errorsOf, noise, recorded, templated, under } from '../../support/repository';

const PAGE =
  '{{- $name := "page" }}\napiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: {{ $name }}\ndata:\n  text: {{ repeat (int .Values.size) "x" }}\n';

describeWith(['helm4'], 'checking a chart', () => {
  const run = (files, args: string[] = [], env = envWith('helm4')) => check(args, { cwd: folderWith(files), env });

  it('raises the annotation error only where the project says that it is applied client-side', () => {
    const files = under(
      'c',
      chart({ 'templates/crd.yaml': templated(crdText(300_000)), 'crds/other.yaml': crdText(300_000, 'boats') }),
    );
    const byHelm = run({ ...files, '.kubefit.yaml': 'apply: client-side\n' });
    expect([byHelm.status, byHelm.objects.map(({ source, apply }) => [source, apply.join()])]).toEqual([
      0,
      [
        ['helm', 'server-side,create'],
        ['helm', 'server-side,create'],
      ],
    ]);
    const byKubectl = run({ ...files, '.kubefit.yaml': 'paths: [{match: c, apply: client-side}]\n' });
    expect(errorsOf(byKubectl).map(({ code, file }) => [code, file])).toEqual([
      ['annotation-too-long', 'c/crds/other.yaml'],
      ['annotation-too-long', 'c/templates/crd.yaml'],
    ]);
  });

  it('gives the figures of "helm template | kubectl apply" under --apply client-side', () => {
    const cwd = folderWith(chart({ 'templates/crd.yaml': templated(crdText(1000)) }));
    const input = execFileSync(program('helm4'), ['template', cwd], { env: { HOME: folderWith() } });
    expect(check(['--apply', 'client-side'], { cwd, env: envWith('helm4') }).objects[0].annotationBytes).toBe(
      check(['-'], { input }).objects[0].annotationBytes,
    );
  });

  it('points a finding at its document of the template, with values from the settings and the flag', () => {
    const files = {
      ...under('c', chart({ 'values.yaml': 'size: 1\n', 'templates/a.yaml': `${configMap('first', 1)}---\n${PAGE}` })),
      'big.txt': 'size: 1100000\n',
      'small.txt': 'size: 2\n',
    };
    const settings = { '.kubefit.yaml': 'helm: {charts: [{path: c, values: [big.txt]}]}\n' };
    expect(errorsOf(run({ ...files, ...settings }))).toMatchObject([
      { code: 'data-too-large', file: 'c/templates/a.yaml', line: 12, related: [{ line: 14 }] },
    ]);
    expect(run({ ...files, ...settings }, ['--values', 'small.txt']).status).toBe(0);
  });

  it('measures only the template that is named, as written where values switch it off', () => {
    const files = chart({
      'values.yaml': 'size: 1\nskipCrds: true\n',
      'templates/a.yaml': PAGE,
      'templates/crd.yaml': templated(crdText(10)),
    });
    expect(run(files, ['templates/a.yaml'])).toMatchObject({
      status: 0,
      releases: [],
      objects: [{ name: 'page', certainty: 'exact' }],
    });
    expect(run(files, ['templates/crd.yaml']).objects).toMatchObject([
      { name: 'ferries.example.com', certainty: 'estimate' },
    ]);
  });

  it('reports no template as broken YAML where charts are left out, and skips a library', () => {
    expect(
      run(chart({ 'templates/a.yaml': PAGE, 'crds/crd.yaml': crdText(10) }), ['--sources', 'manifest'], envWith()),
    ).toMatchObject({ status: 0, codes: [], objects: [{ source: 'manifest' }] });
    expect(run(chart({ 'templates/_a.yaml': PAGE }, 'type: library\n'))).toMatchObject({
      status: 0,
      objects: [],
      releases: [],
    });
  });

  it('names the heaviest files, and offers to ignore only those that no template reads', () => {
    const page =
      'apiVersion: v1\nkind: ConfigMap\nmetadata: {name: a}\ndata:\n  {{- if .Values.on }}\n  a: {{ .Files.Get "files/a.bin" | b64enc }}\n  {{- end }}\n';
    const [finding] = errorsOf(
      run(chart({ 'templates/a.yaml': page, 'files/a.bin': noise(500_000), 'video.mp4': noise(400_000, 'video') })),
    );
    expect(finding).toMatchObject({ code: 'release-too-large', file: 'Chart.yaml', line: 2 });
    expect(finding.related.slice(0, 2).map(({ file }) => file)).toEqual(['files/a.bin', 'video.mp4']);
    expect(finding.message.match(/Add \S+ to .helmignore \(saves about \d+ kB/g)).toEqual([
      expect.stringMatching(/video.mp4.* 5[34]\d kB/),
    ]);
  });

  it('can be silenced in Chart.yaml', () => {
    expect(run(chart({ LICENSE: noise(900_000) }, '# kubefit:ignore release-too-large\n'))).toMatchObject({
      status: 0,
      releases: [{ outcome: 'release-too-large' }],
    });
  });

  it('is never a pass without Helm, and still measures the CRDs', () => {
    const result = run(
      chart({ 'templates/crd.yaml': templated(crdText(10)), 'crds/b.yaml': crdText(10, 'boats') }),
      [],
      envWith(),
    );
    expect(result).toMatchObject({
      status: 2,
      releases: [],
      diagnostics: [{ file: 'Chart.yaml', message: expect.stringContaining('helm is not on the PATH') }],
    });
    expect(result.objects.map(({ certainty }) => certainty).sort()).toEqual(['estimate', 'exact']);
  });

  it("gives Helm's message at the template's line, without a password", () => {
    const [finding] = errorsOf(
      run(
        chart({
          'values.yaml': 'password: hunter2-hunter2\n',
          'templates/a.yaml': '\n\n{{ fail (print "too weak: " .Values.password) }}\n',
        }),
      ),
    );
    expect(finding).toMatchObject({
      code: 'unreadable',
      file: 'templates/a.yaml',
      line: 3,
      message: expect.stringContaining('too weak: ***'),
    });
  });

  it.each([
    [{ '.helmignore': 'docs/**\n' }, 'does not support "**"'],
    [{ 'charts/a-1.0.0.tgz': 'no archive' }, 'charts/a-1.0.0.tgz'],
    [{ 'Chart.yaml': 'name: [\n' }, 'Chart.yaml'],
    [{ 'crds/a.yaml': templated(crdText(10)) }, 'Helm sends the files of crds/ as they are'],
    [{ '.kubefit.yaml': 'helm: {values: [absent.yaml]}\n' }, 'absent.yaml'],
  ])('names the cause for %o', (files, cause) => {
    expect(run(chart(files))).toMatchObject({
      status: 2,
      diagnostics: expect.arrayContaining([
        expect.objectContaining({ code: 'unreadable', message: expect.stringContaining(cause) }),
      ]),
    });
  });

  it("stops Helm at its time limit, and gives it nothing of the user's cluster", () => {
    const helm = recorded('helm4', '[ "$1" = template ] && exec /bin/sleep 100');
    const kubeconfig = join(folderWith({ config: '' }), 'config');
    const result = run(chart({ '.kubefit.yaml': 'helm: {timeoutSeconds: 3}\n' }), [], {
      ...helm.env,
      KUBECONFIG: kubeconfig,
      HELM_KUBEAPISERVER: 'marker',
    });
    expect(result).toMatchObject({
      status: 2,
      diagnostics: [{ message: expect.stringContaining('time limit of 3 s') }],
    });
    expect(helm.calls('template')).toEqual([expect.stringMatching(/KUBECONFIG=\S+absent SERVER=$/)]);
  });

  it('lets no setting name a program or allow a download', () => {
    for (const setting of ['program: ./helm', 'allowFetch: true'])
      expect(kubefit(['check'], { cwd: folderWith(chart({ '.kubefit.yaml': `helm: {${setting}}\n` })) })).toMatchObject(
        { status: 2, stderr: expect.stringContaining('Unknown key') },
      );
  });

  it('takes a missing file:// dependency from its folder', () => {
    const files = {
      ...under('app', chart({}, 'dependencies: [{name: base, version: 1.0.0, repository: "file://../base"}]\n')),
      ...under('base', chart({ 'templates/a.yaml': configMap('a', 1) }, '', 'base')),
    };
    expect(run(files, ['app'])).toMatchObject({
      status: 0,
      objects: [{ file: 'base/templates/a.yaml', builtFrom: 'app/Chart.yaml' }],
    });
  });

  it('fetches neither a dependency nor a schema unless it is allowed, and never into the chart', async () => {
    const home = folderWith(under('base', chart({ 'templates/a.yaml': configMap('a', 1) }, '', 'base')));
    const requests: string[] = [];
    const server = createServer(({ url }, response) =>
      response.end(requests.push(url!) && readFileSync(join(home, url!))),
    ).listen(0, '127.0.0.1');
    onTestFinished(() => void server.close());
    await once(server, 'listening');
    const url = `http://127.0.0.1:${server.address().port}`;
    for (const args of [
      ['package', 'base'],
      ['repo', 'index', '.'],
    ])
      execFileSync(program('helm4'), args, { cwd: home, env: { HOME: home } });
    const statusOf = async (cwd: string, ...args: string[]) =>
      (
        await once(
          spawn(process.execPath, [projectPath('dist/kubefit.js'), 'check', ...args], {
            cwd,
            env: { ...envWith('helm4'), HOME: home },
            stdio: 'ignore',
          }),
          'exit',
        )
      )[0];

    const dependent = folderWith(chart({}, `dependencies: [{name: base, version: 1.0.0, repository: "${url}"}]\n`));
    expect(await statusOf(dependent)).toBe(2);
    expect(
      await statusOf(folderWith(chart({ 'values.schema.json': JSON.stringify({ $ref: `${url}/index.yaml` }) }))),
    ).toBe(0);
    expect(requests).toEqual([]);
    expect(await statusOf(dependent, '--allow-fetch')).toBe(0);
    expect([requests, readdirSync(dependent)]).toEqual([['/index.yaml', '/base-1.0.0.tgz'], ['Chart.yaml']]);
  });

  it('says of a template outside any chart that it is one, with an estimate that is no pass', () => {
    const result = run({ 'crd.yaml': templated(crdText(1000)) }, ['crd.yaml'], envWith());
    expect(result).toMatchObject({
      status: 2,
      objects: [{ certainty: 'estimate', apply: ['client-side'] }],
      diagnostics: [{ code: 'unreadable', message: expect.stringContaining('Helm template') }],
    });
  });
});
