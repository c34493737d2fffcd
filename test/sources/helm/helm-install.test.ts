/** Predictions against the Secrets that the real Helm writes to the real API server. */
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { check, folderWith, kubefit, writeTree } from '../../support/cli';
import { useCluster } from '../../support/cluster';
import { configMap } from '../../support/manifests';
import { describeWith, program } from '../../support/tools';
import { chart, corpus, envWith, noise, tagsIn, templated, under } from '../../support/repository';

const LIMIT = 1_048_576;

describeWith(['cluster', 'shared', 'helm3', 'helm4'], 'a release', () => {
  const cluster = useCluster();
  let installs = 0;

  /** Each install gets CRDs of its own group, so that none has to be deleted. */
  const prometheus = () =>
    corpus('prometheus-0-51-fits.yaml').replaceAll('monitoring.coreos.com', `group${++installs}.example.com`);

  describe.each(['helm3', 'helm4'] as const)('with %s', (helm) => {
    const predict = (folder: string, name: string, flags: string[] = []) =>
      check([folder, '--release', name, ...flags], { env: envWith(helm) });
    const install = (folder: string, name: string, flags: string[] = []) =>
      cluster.run(program(helm), ['install', name, folder, ...flags]);

    function installAndCompare(folder: string, flags: string[] = []) {
      const name = `release-${++installs}`;
      const result = predict(folder, name, flags);
      expect(install(folder, name, flags)).toMatchObject({ status: 0 });
      const real = Buffer.from(
        cluster.kubectl(['get', 'secret', `sh.helm.release.v1.${name}.v1`, '-o', 'jsonpath={.data.release}']).stdout,
        'base64',
      ).length;
      const [release] = result.releases;
      expect(
        Math.abs(release.secretBytes / real - 1),
        `${release.secretBytes} predicted, ${real} written`,
      ).toBeLessThan(0.01);
      expect([result.status, release.outcome]).toEqual([0, 'ok']);
      return { ...result, real, release };
    }

    it('stores a CRD twice from templates/, and the object is what the cluster got', () => {
      const { release, objects } = installAndCompare(
        folderWith(chart({ 'templates/crd.yaml': templated(prometheus()) })),
      );
      expect(release.files[0]).toMatchObject({
        file: 'templates/crd.yaml',
        stored: expect.toSatisfy((bytes) => bytes > 0),
        rendered: expect.toSatisfy((bytes) => bytes > 0),
      });
      const stored = cluster.etcdValue(`/registry/apiextensions.k8s.io/customresourcedefinitions/${objects[0].name}`)!;
      expect(stored.includes('last-applied-configuration')).toBe(false);
      expect(
        Math.abs(objects[0].modes[helm === 'helm3' ? 'create' : 'server-side'].storedBytes / stored.length - 1),
      ).toBeLessThan(0.01);
    });

    it('stores a CRD once from crds/, and a stray file unless it is ignored', () => {
      const files = {
        'crds/crd.yaml': prometheus(),
        'docs/talk.pdf': noise(200_000),
        'docs/old.bak': noise(90_000, 'old'),
        'tmp/dump': noise(90_000, 'dump'),
        '.helmignore': '# Scratch\n*.bak\n/tmp/\n',
      };
      const { release } = installAndCompare(folderWith(chart(files)));
      expect(release.files.slice(0, 2).map(({ file, rendered }) => [file, rendered])).toEqual([
        ['docs/talk.pdf', 0],
        ['crds/crd.yaml', 0],
      ]);
    });

    it('stores only what a subchart renders, and nothing of its crds/', () => {
      const subchart = chart({ 'templates/one.yaml': prometheus(), 'crds/two.yaml': prometheus() }, '', 'inner');
      const { release, objects } = installAndCompare(folderWith(chart(under('charts/inner', subchart))));
      expect(objects).toHaveLength(2);
      expect(release.files.filter(({ file }) => file.startsWith('charts/'))).toEqual([
        { file: 'charts/inner/templates/one.yaml', stored: 0, rendered: expect.any(Number) },
      ]);
    });

    it('is predicted for a small chart with notes, hooks, given values, and packaged, aliased and disabled dependencies', () => {
      const words = (seed: string) => noise(600, seed).toString('hex');
      const page =
        'apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: {{ .Release.Name }}-{{ .Chart.Name }}\ndata:\n  text: {{ .Values.text | quote }}\n';
      const inner = (name: string) =>
        chart(
          {
            'values.yaml': `text: "${words(name)}"\nunused: "${words(`unused ${name}`)}"\n`,
            'templates/page.yaml': page,
          },
          '',
          name,
        );
      const dependencies =
        'dependencies:\n- {name: packed, version: 1.0.0, alias: renamed}\n- {name: idle, version: 1.0.0, condition: idle.enabled}\n';
      const folder = folderWith(
        chart(
          {
            ...under('charts/idle', inner('idle')),
            'values.yaml': `# ${words('comment')}\nidle: {enabled: false}\ntext: plain\n`,
            'values.schema.json': '{"type": "object"}',
            'templates/page.yaml': page,
            'templates/NOTES.txt': `{{ if .Values.idle.enabled }}${words('never')}{{ end }}<{{ .Release.Name }}> {{ range until 9 }}{{ toString . | sha256sum }}{{ end }}\n`,
            'templates/hook.yaml': configMap(
              '{{ .Release.Name }}-hook',
              50,
              '  annotations: {helm.sh/hook: "pre-install,pre-upgrade", helm.sh/hook-weight: "2"}\n',
            ),
            'templates/tests/test.yaml': configMap('test', 50, '  annotations: {helm.sh/hook: test}\n'),
          },
          dependencies,
        ),
      );
      const outside = folderWith({ ...under('packed', inner('packed')), 'given.yaml': `text: "${words('given')}"\n` });
      expect(
        cluster.run(program(helm), ['package', join(outside, 'packed'), '-d', join(folder, 'charts')]),
      ).toMatchObject({ status: 0 });
      const { objects } = installAndCompare(folder, ['--values', join(outside, 'given.yaml')]);
      expect(objects.find(({ name }) => name.endsWith('-renamed'))).toMatchObject({
        file: join(folder, 'Chart.yaml'),
        line: 5,
      });
    });

    it('is refused on an upgrade alone, with the words that kubefit gives on each side of the request limit', () => {
      // 2.1 MB of gzip output is over the request limit as JSON, and under it as protobuf.
      for (const bytes of [2_100_000, 2_500_000]) {
        const name = `release-${++installs}`;
        const filler = `{{ if .Release.IsUpgrade }}{{ randBytes ${bytes - 100_000} }}{{ end }}`;
        const folder = folderWith(chart({ 'templates/NOTES.txt': filler, LICENSE: noise(100_000) }));
        const { status, diagnostics } = predict(folder, name);
        expect(install(folder, name).status).toBe(0);
        const [, words] = /The upgrade would fail with "(.*?)"/.exec(diagnostics[0].message)!;
        expect([status, cluster.run(program(helm), ['upgrade', name, folder]).stderr]).toEqual([
          1,
          expect.stringContaining(words),
        ]);
      }
    });

    it('installs just under the limit, is refused over it, and installs again after a fit that keeps the tags', () => {
      const folder = folderWith(chart({ 'templates/crd.yaml': templated(prometheus()) }));
      const room = LIMIT - predict(folder, 'probe').releases[0].secretBytes;
      // A byte that does not compress takes 4/3 in the Secret's base64.
      const fill = (bytes: number) => writeTree(folder, { LICENSE: noise(Math.round((bytes * 3) / 4)) });
      fill(room - 18_000);
      const near = installAndCompare(folder);
      expect(near.real).toBeGreaterThan(LIMIT * 0.98);
      expect(near.codes).toContain('near-limit');

      const before = templated(prometheus());
      writeTree(folder, { 'templates/crd.yaml': before });
      fill(room + 20_000);
      const over = predict(folder, 'over');
      expect(over).toMatchObject({ status: 1, releases: [{ outcome: 'release-too-large' }] });
      expect(install(folder, 'over').stderr).toContain('Too long');

      expect(kubefit(['fix', '--fit', '--write', folder], { env: envWith(helm) })).toMatchObject({ status: 0 });
      expect(tagsIn(readFileSync(join(folder, 'templates/crd.yaml'), 'utf8'))).toEqual(tagsIn(before));
      expect(installAndCompare(folder).real).toBeGreaterThan(LIMIT * 0.95);
    });
  });
});
