/** Changes that may make a release smaller without changing what it installs. Each is tried with Helm before it is offered. */
import { getItems, getString, withFields } from '../../../core/model/access';
import { record, sequence, stringValue } from '../../../core/model/build';
import { isCrd } from '../../../core/model/identity';
import { applyEdits } from '../../../core/text/edit';
import { lineBreakOf } from '../../../core/yaml/write/layout';
import { rewriteText } from '../../../core/yaml/write/rewrite';
import { CHART_FILE, isCrdsName, isTemplateName, type Chart } from './chart';
import { withSharedDefinitions, type CrdFile } from './crd-files';
import { IGNORE_FILE, ignoreLineFor } from './ignore';
import type { ChartObject } from './objects';
import { isHook } from './ownership';
import { bytesOf, type FileShare } from './secret';

export interface Proposal {
  readonly title: string;
  /** In a few words, for a menu. */
  readonly cost: string;
  readonly consequence: string;
  /** The new text of files, by their names in the chart; `undefined` removes one. */
  readonly changes: ReadonlyMap<string, string | undefined>;
  /** Files that stay on disk, and leave the chart. */
  readonly ignored?: readonly string[];
}

export interface RenderedFiles {
  readonly chart: Chart;
  readonly objects: readonly ChartObject[];
  /** The documents that a template gave. */
  renderedText(fileName: string): string[];
}

const MAX_STRAYS = 3;
/** Of the release. Less is not worth a change. */
export const SMALLEST_SAVING = 0.01;
const SUBCHART_VERSION = '0.0.0';
const NEEDED_BY_HELM =
  /^((templates|crds|charts)\/|(Chart|requirements)\.(yaml|lock)$|values\.(yaml|schema\.json)$|\.helmignore$|LICEN[CS]E)/;

/** Other values may switch on a template that reads it, so one that could name it counts as reading it. */
function mayBeRead(chart: Chart, entry: string): boolean {
  const readers = chart.files
    .filter(({ name, data }) => isTemplateName(name) && data.includes('.Files'))
    .map(({ data }) => data.toString());
  const mentions = (text: string): boolean =>
    text.includes(entry.replace(/\/$/, '')) || /\.Files\.Glob\s+"[*{]/.test(text);
  return readers.length > 0 && [...readers, chart.file('values.yaml')?.data.toString() ?? ''].some(mentions);
}

/** The heaviest files and folders at the top of the chart that neither Helm nor a template needs. */
export function ignoreStrays({ chart }: RenderedFiles, shares: readonly FileShare[], secretBytes: number): Proposal[] {
  const entryOf = (name: string): string => name.replace(/\/.*/s, '/');
  const weights = new Map<string, number>();
  for (const share of shares)
    if (!NEEDED_BY_HELM.test(share.file))
      weights.set(entryOf(share.file), (weights.get(entryOf(share.file)) ?? 0) + bytesOf(share));
  const strays = [...weights].filter(
    ([entry, bytes]) => bytes >= secretBytes * SMALLEST_SAVING && !/\n|\s$/.test(entry) && !mayBeRead(chart, entry),
  );
  const before = chart.file(IGNORE_FILE)?.data.toString() ?? '';
  const lineBreak = lineBreakOf(before);
  return strays
    .sort(([, a], [, b]) => b - a)
    .slice(0, MAX_STRAYS)
    .map(([entry]) => ({
      title: `Add ${entry} to ${IGNORE_FILE}`,
      cost: 'it is no longer packaged',
      consequence: `It stays on disk, and is no longer packaged${/^readme/i.test(entry) ? ', so "helm show readme" and chart catalogues show nothing' : ''}. No template reads it.`,
      changes: new Map([
        [
          IGNORE_FILE,
          before + (before === '' || before.endsWith('\n') ? '' : lineBreak) + ignoreLineFor(entry) + lineBreak,
        ],
      ]),
      ignored: chart.files.map(({ name }) => name).filter((name) => entryOf(name) === entry),
    }));
}

interface Movable {
  readonly name: string;
  /** Without tags: where it had any, what it rendered. */
  readonly text: string;
  readonly hadTags: boolean;
}

/** The chart's own files that give CRDs and nothing else. */
function movableFiles({ chart, objects, renderedText }: RenderedFiles): Movable[] {
  return chart.files.flatMap(({ name, data }) => {
    const own = objects.filter(({ fileName }) => fileName === name);
    if (name.startsWith('charts/') || own.length === 0 || !own.every(({ value }) => isCrd(value) && !isHook(value)))
      return [];
    const hadTags = isTemplateName(name) && data.includes('{{');
    return [
      {
        name,
        hadTags,
        text: hadTags
          ? renderedText(name)
              .map((text) => `${text.trimEnd()}\n`)
              .join('---\n')
          : data.toString(),
      },
    ];
  });
}

function moves(
  files: readonly Movable[],
  to: (file: Movable) => readonly [string, string],
): Map<string, string | undefined> {
  return new Map(files.flatMap((file) => [[file.name, undefined] as const, to(file)]));
}

function frozenTags(files: readonly Movable[]): { cost: string; consequence: string } {
  if (!files.some(({ hadTags }) => hadTags)) return { cost: '', consequence: '' };
  return {
    cost: ', and lose their template tags',
    consequence:
      ' Their template tags are replaced by what they render now, so values no longer switch or change them.',
  };
}

export function moveToCrds(rendered: RenderedFiles): Proposal[] {
  const targetOf = ({ name }: Movable): string =>
    name.replace(/^templates\/(crds?\/)?/, 'crds/').replace(/(\.ya?ml|\.json)?$/i, (extension) => extension || '.yaml');
  const files = movableFiles(rendered).filter(
    (file) => isTemplateName(file.name) && !rendered.chart.file(targetOf(file)),
  );
  if (files.length === 0) return [];
  const frozen = frozenTags(files);
  const consequence =
    'Helm installs crds/ once and never upgrades it. Upgrading an existing release DELETES these CRDs and all their objects, unless they already have the annotation helm.sh/resource-policy: keep.';
  return [
    {
      title: 'Move the CRDs to crds/',
      cost: `they are no longer upgraded${frozen.cost}`,
      consequence: consequence + frozen.consequence,
      changes: moves(files, (file) => [targetOf(file), file.text]),
    },
  ];
}

/** `helm lint` wants every subchart declared. */
function declaring(chart: Chart, name: string): [string, string][] {
  if (getString(chart.metadata, 'apiVersion') !== 'v2') return [];
  const text = chart.file(CHART_FILE)!.data.toString();
  const dependencies = sequence([
    ...getItems(chart.metadata, 'dependencies'),
    record({ name: stringValue(name), version: stringValue(SUBCHART_VERSION) }),
  ]);
  return [[CHART_FILE, applyEdits(text, rewriteText(text, withFields(chart.metadata, { dependencies })))]];
}

export function moveToSubchart(rendered: RenderedFiles): Proposal[] {
  const { chart } = rendered;
  const files = movableFiles(rendered);
  const name = ['crds', 'more-crds'].find(
    (candidate) =>
      !chart.subchart(candidate) && !chart.files.some((file) => file.name.startsWith(`charts/${candidate}/`)),
  );
  if (files.length === 0 || name === undefined) return [];
  const frozen = frozenTags(files);
  const moved = moves(files, (file) => [
    `charts/${name}/${file.name}`,
    isCrdsName(file.name) ? file.text : file.text.replaceAll('{{', '{{ "{{" }}'),
  ]);
  const metadata = `apiVersion: v2\nname: ${name}\nversion: ${SUBCHART_VERSION}\n`;
  const consequence = `Helm stores no file of a subchart, and installs and upgrades the CRDs as before. charts/${name} must be committed${chart.lock ? ', and "helm dependency update" run to renew the lock file' : ''}.`;
  const changes = new Map([...moved, [`charts/${name}/${CHART_FILE}`, metadata], ...declaring(chart, name)]);
  return [
    {
      title: 'Move the CRDs to a subchart',
      cost: `they are installed as before${frozen.cost.replace('and', 'but')}`,
      consequence: consequence + frozen.consequence,
      changes,
    },
  ];
}

export function* extractDefinitions(files: readonly CrdFile[]): Generator<void, Proposal[]> {
  const changes = new Map<string, string>();
  for (const file of files) {
    const text = withSharedDefinitions(file);
    if (text !== file.text) changes.set(file.name, text);
    yield;
  }
  const consequence =
    'Repeated parts become YAML anchors and aliases. The CRDs that the cluster gets are the same. If the files are generated, add "kubefit fix --extract --write" after that step.';
  return changes.size > 0
    ? [
        {
          title: 'Extract shared definitions in the CRDs',
          cost: 'the cluster gets the same objects',
          consequence,
          changes,
        },
      ]
    : [];
}
