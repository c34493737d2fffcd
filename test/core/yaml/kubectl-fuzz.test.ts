import { join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { expect, it } from 'vitest';
import { measure } from '../../../server/src/core/measure/sizes';
import { LAST_APPLIED } from '../../../server/src/core/measure/request';
import { getString } from '../../../server/src/core/model/access';
import { toJson } from '../../../server/src/core/model/plain';
import { decodeText } from '../../../server/src/core/text/decode';
import { YamlFile } from '../../../server/src/core/yaml/file';
import { manifestOf } from '../../../server/src/core/yaml/objects';
import { folderWith } from '../../support/cli';
import { useCluster } from '../../support/cluster';
import { FUZZ_SCALE, FUZZ_SEED, Random } from '../../support/random';
import { describeWith } from '../../support/tools';
import { FINDS } from './finds';
import { BROKEN_MANIFESTS, TEMPLATES } from './intents';
import { YamlGenerator } from './yaml-generator';

const FILES_IN_A_RUN = 2000;
const SEPARATORS = [
  '---\n',
  '---\n',
  '--- # c\n',
  '...\n---\n',
  '---\n---\n',
  '---\n# c\n---\n',
  '---  \n',
  '---\n\ufeff',
];

const head = (name: string) => `apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: ${name}\n`;

function yamlFile(random: Random, id: string) {
  const generator = new YamlGenerator(random);
  const body = () =>
    random.chance(0.5)
      ? generator.body()
      : random.some(1, 2, () => 0).reduce((text) => generator.mutate(text), generator.body());
  const documents = random.some(1, random.chance(0.1) ? 2 : 1, (index) => `${head(`${id}-${index}`)}pad: 0\n${body()}`);
  const text = random.pick(['', '', '', '---\n', '# c\n', '\ufeff']) + documents.join(`\n${random.pick(SEPARATORS)}`);
  const ended = random.chance(0.2) ? text.replace(/\n$/, '') : text;
  return random.chance(0.1) ? ended.replaceAll('\n', '\r\n') : ended;
}

function jsonFile(random: Random, id: string) {
  const scalars = [
    '1.0',
    '-0',
    '-0.0',
    '1e2',
    '1E-7',
    '12345678901234567890',
    '9007199254740993',
    '"\\/"',
    '"\\ud83e"',
    '"\\ud83e\\udd68"',
    '"\u2028<"',
    'null',
    'true',
    '"é"',
    '"\x7f"',
  ];
  const value = (depth: number) =>
    depth > 2 || random.chance(0.5)
      ? random.pick(scalars)
      : random.chance(0.5)
        ? `[${random.some(0, 3, () => value(depth + 1))}]`
        : `{${random.some(0, 3, () => `"${random.pick(['a', 'b', '<<'])}":\t${value(depth + 1)}`)}}`;
  const payload = () => (random.chance(0.3) ? new YamlGenerator(random).mutate(value(0)) : value(0));
  return random
    .some(
      1,
      3,
      (index) => `{"apiVersion":"v1","kind":"ConfigMap","metadata":{"name":"${id}-${index}"},"spec": ${payload()}}`,
    )
    .join(random.pick(['', '\n', '\n---\n']));
}

describeWith(['cluster'], 'reading agrees with kubectl', () => {
  const cluster = useCluster();

  /** Each file's objects as kubectl would annotate them, or "refused". */
  function kubectlReads(files: Record<string, string>) {
    const folder = folderWith(files);
    const template = `{{.metadata.name}} {{index .metadata.annotations "${LAST_APPLIED}"}}`;
    const { stdout, stderr } = cluster.kubectl([
      'create',
      '--save-config',
      '--dry-run=client',
      '--validate=false',
      '-f',
      folder,
      '-o',
      `go-template=${template}`,
    ]);
    const lines = stdout.split('\n');
    return (name: string) => {
      if (stderr.includes(join(folder, name))) return 'refused';
      const annotations = lines
        .filter((line) => line.startsWith(name.replace('.yaml', '-')))
        .map((line) => `${line.slice(line.indexOf(' ') + 1)}\n`);
      return annotations.map((text) => ({
        bytes: LAST_APPLIED.length + Buffer.byteLength(text),
        spec: JSON.parse(text).spec,
      }));
    };
  }

  function kubefitReads(text: string) {
    const { objects, problems } = manifestOf('file', YamlFile.read(decodeText(Buffer.from(text)).text));
    if (problems.length > 0) return 'refused';
    return objects
      .filter(({ value }) => getString(value, 'kind') === 'ConfigMap')
      .map(({ value }) => ({ bytes: measure(value).annotationBytes, spec: JSON.parse(toJson(value)).spec }));
  }

  /** Of two keys that differ in YAML and not in JSON, such as `0` and `'0'`, kubectl keeps one at random. */
  function kubectlEverReads(name: string, text: string, reading: unknown) {
    const copies = Array.from({ length: 100 }, (_, index) => `g${1000 + index}`);
    const real = kubectlReads(
      Object.fromEntries(copies.map((id) => [`${id}.yaml`, text.replaceAll(name.replace('.yaml', '-'), `${id}-`)])),
    );
    return copies.some((id) => isDeepStrictEqual(real(`${id}.yaml`), reading));
  }

  function compare(texts: ((id: string) => string)[]) {
    const files = Object.fromEntries(texts.map((text, index) => [`f${1000 + index}.yaml`, text(`f${1000 + index}`)]));
    const real = kubectlReads(files);
    const results = Object.entries(files).map(([name, text]) => ({
      name,
      text,
      kubectl: real(name),
      kubefit: kubefitReads(text),
    }));
    const differing = results.filter(
      ({ name, text, kubectl, kubefit }) =>
        !isDeepStrictEqual(kubectl, kubefit) && !kubectlEverReads(name, text, kubefit),
    );
    const shortest = differing.sort((a, b) => a.text.length - b.text.length).slice(0, 10);
    expect(differing.length, shortest.map((result) => JSON.stringify(result)).join('\n')).toBe(0);
    return results.filter(({ kubectl }) => kubectl === 'refused').length / results.length;
  }

  it('on earlier finds', () => {
    compare(FINDS.map((body) => (id) => head(`${id}-0`) + body));
  });

  it('on the files that kubefit calls broken, or templates', () => {
    const cases = Object.entries({ ...BROKEN_MANIFESTS, ...TEMPLATES });
    const folder = folderWith(Object.fromEntries(cases.map(([, [text]], index) => [`case-${index}.yaml`, text])));
    const { stderr } = cluster.kubectl(['apply', '--dry-run=server', '-f', folder]);
    expect(cases.filter((_, index) => !stderr.includes(`case-${index}.yaml`)).map(([name]) => name)).toEqual([]);
  });

  it('on files whose lines end in a bare CR', () => {
    const openings = [
      '',
      '---\n',
      '# c\n---\n',
      '--- # c\n',
      '---#\n',
      '%YAML 1.1\n---\n',
      '\n--- \n',
      '# c\n---\n---\n',
    ];
    const endings = ['', `---\n${head('second')}`];
    compare(
      openings.flatMap((opening) =>
        endings.map((ending) => (id) => `${opening}${head(`${id}-0`)}spec: |\n  a\n${ending}`.replaceAll('\n', '\r')),
      ),
    );
  });

  it.each(Array.from({ length: 2 * FUZZ_SCALE }, (_, run) => FUZZ_SEED * 1000 + run))(
    'on generated files, seed %i',
    (seed) => {
      const random = new Random(seed);
      const refusedShare = compare(
        Array.from({ length: FILES_IN_A_RUN }, () => (id) => (random.chance(0.1) ? jsonFile : yamlFile)(random, id)),
      );
      expect(refusedShare).toBeGreaterThan(0.2);
      expect(refusedShare).toBeLessThan(0.7);
    },
  );
});
