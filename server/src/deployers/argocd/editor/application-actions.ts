/** The fixes on an Application, and on an ApplicationSet's template. */
import { dirname, join } from 'node:path';
import { Gap } from '../../gap';
import { SERVER_SIDE, SYNC_OPTIONS, applyModeOf, syncOptionsOf } from '../sync';
import type { Figures } from '../forecast/figures';
import { HISTORY_LIMIT } from '../forecast/grown';
import type { Outlook } from '../forecast/outlook';
import { historyRemedy, valuesFileName, valuesRemedy } from '../forecast/remedies';
import { split } from '../forecast/split';
import { isApplicationSet } from '../kinds';
import { hasSeveralSources, inlineValuesBytes, inlineValuesOf, sourcesOf, withValuesInFile } from '../source';
import { getItems, getString, setIn } from '../../../core/model/access';
import { numberValue, sequence, stringValue } from '../../../core/model/build';
import { identityOf } from '../../../core/model/identity';
import type { Path } from '../../../core/model/path';
import { fromPlain } from '../../../core/model/plain';
import type { Mapping, Value } from '../../../core/model/value';
import type { Report } from '../../../rules/judge';
import { formatPercent } from '../../../core/text/format';
import type { ManifestObject } from '../../../core/yaml/objects';
import { lineBreakOf } from '../../../core/yaml/write/layout';
import { printYaml } from '../../../core/yaml/write/print';
import { outlooksByOrigin } from '../review';
import { viewFrom } from '../view';
import { relativePosix } from '../../../host/files';
import { isManifestObject } from '../../../sources/manifests/read';
import type { Action, FileChange, Resolution, Snapshot } from '../../../workspace/editor/hooks';
import { changeTo, writtenValue } from './change';

const SIZE_CODES = ['storage-too-large', 'near-limit'];
const APPLY_CODES = ['annotation-too-long', 'request-too-large', 'storage-too-large'];
const LEADING_KEYS = ['apiVersion', 'kind', 'metadata', 'name', 'project', 'repoURL'];
const PRUNING = [
  'The resources that move here leave the first Application, which deletes them if it prunes before this one has synced.',
  'Keep pruning off there until every part is Synced.',
];

function share({ limit }: Figures): string {
  return `forecast: ${formatPercent(limit.used, limit.bytes)}`;
}

class ApplicationFixes {
  private readonly written: Mapping;
  /** Where the Application's own fields start. */
  private readonly top: Path;

  constructor(
    private readonly snapshot: Snapshot,
    private readonly object: ManifestObject,
    private readonly outlook: Outlook,
  ) {
    this.written = writtenValue(object);
    this.top = isApplicationSet(this.written) ? ['spec', 'template'] : [];
  }

  private get isTight(): boolean {
    return this.outlook.figures.level !== 'ok';
  }

  lowerHistory(): Action[] {
    const remedy = this.isTight ? historyRemedy(this.outlook.grown, this.outlook.terms) : undefined;
    if (!remedy) return [];
    const title = `Lower revisionHistoryLimit to ${remedy.historyLimit} (${share(remedy.figures)})`;
    return [
      {
        title,
        kind: 'quickfix',
        codes: SIZE_CODES,
        resolve: () => this.set(HISTORY_LIMIT, numberValue(remedy.historyLimit)),
      },
    ];
  }

  turnOnServerSideApply(): Action[] {
    const { headline } = this.object.origin;
    const isBlocked = this.snapshot.analysis.findings.some(
      ({ code, location }) =>
        APPLY_CODES.includes(code.name) && location.range.start.line === headline.range.start.line,
    );
    if (!isBlocked || applyModeOf(syncOptionsOf(this.outlook.application)) !== 'client-side') return [];
    const others = getItems(this.written, ...this.top, ...SYNC_OPTIONS).filter(
      (option) => !getString(option)?.startsWith('ServerSideApply='),
    );
    const title = `Turn on server-side apply for what it deploys (${SERVER_SIDE})`;
    return [
      {
        title,
        kind: 'quickfix',
        codes: APPLY_CODES,
        resolve: () => this.set(SYNC_OPTIONS, sequence([...others, stringValue(SERVER_SIDE)])),
      },
    ];
  }

  moveValues(): Action[] {
    const remedy = this.top.length === 0 ? valuesRemedy(this.outlook.grown, this.outlook.terms) : undefined;
    if (!remedy) return [];
    const title = `Move the inline Helm values to a file${this.outlook.reason === undefined ? ` (${share(remedy.figures)})` : ''}`;
    return [
      {
        title,
        kind: this.isTight ? 'quickfix' : 'refactor.extract',
        codes: SIZE_CODES,
        resolve: () => this.withValuesMoved(),
      },
    ];
  }

  split(): Action[] {
    const { deployed, reason } = this.outlook;
    const isDirectory =
      reason === undefined &&
      deployed[0]?.type === 'Directory' &&
      deployed[0].objects.length > 1 &&
      !hasSeveralSources(this.written);
    const { document, pathInDocument } = this.object;
    if (!this.isTight || !isDirectory || this.top.length + pathInDocument.length > 0 || document.tree!.isJson)
      return [];
    return [
      {
        title: 'Split into Applications that fit… (mind pruning)',
        kind: 'quickfix',
        codes: SIZE_CODES,
        resolve: () => this.asParts(),
      },
    ];
  }

  private set(path: Path, value: Value): Resolution {
    return {
      changes: [changeTo(this.snapshot.project, this.object, setIn(this.written, [...this.top, ...path], value))],
    };
  }

  /** Beside a chart in the workspace. For any other chart, beside the Application, with a second source that lends its repository. */
  private withValuesMoved(): Resolution {
    const { project, file } = this.snapshot;
    const view = viewFrom(project, file);
    const created: FileChange[] = [];
    const create = (folder: string, source: Mapping): string => {
      const isTaken = (path: string): boolean =>
        project.files.stamp(path) !== undefined || created.some((change) => change.file === path);
      let path = join(folder, valuesFileName(this.written));
      for (let count = 2; isTaken(path); count++)
        path = join(folder, valuesFileName(this.written).replace(/\.yaml$/, `-${count}.yaml`));
      created.push({
        file: path,
        edits: [{ start: 0, end: 0, text: (inlineValuesOf(source) ?? '').replace(/\n?$/, '\n') }],
      });
      return path;
    };
    const lenders: Mapping[] = [];
    const sources = sourcesOf(this.written).map((source) => {
      if (inlineValuesBytes(source) === 0) return source;
      const located = view.locate(source);
      if (!(located instanceof Gap))
        return withValuesInFile(source, relativePosix(located.folder, create(located.folder, source)));
      const [repoURL] = view.repositories.remotesOf(file);
      if (repoURL === undefined)
        throw new Error(
          'The chart is not in the workspace, and this folder has no git remote from which Argo CD could read a values file.',
        );
      const ref = sourcesOf(this.written).some((other) => getString(other, 'ref') === 'values')
        ? 'moved-values'
        : 'values';
      lenders[0] = fromPlain({ repoURL, targetRevision: 'HEAD', ref }) as Mapping;
      return withValuesInFile(
        source,
        `$${ref}/${relativePosix(view.repositories.topOf(dirname(file))!, create(join(dirname(file), 'values'), source))}`,
      );
    });
    const isSingle = !hasSeveralSources(this.written) && lenders.length === 0;
    const changed = isSingle
      ? setIn(this.written, ['spec', 'source'], sources[0])
      : setIn(
          setIn(this.written, ['spec', 'source'], undefined),
          ['spec', 'sources'],
          sequence([...sources, ...lenders]),
        );
    return { changes: [...created, changeTo(project, this.object, changed)] };
  }

  private asParts(): Resolution {
    const { project, file, text, analysis } = this.snapshot;
    const { folder, objects } = this.outlook.deployed[0]!;
    const filesOf = new Map<string, Mapping[]>();
    for (const { value, origin } of objects) {
      const path = relativePosix(folder, origin.extent.file);
      if (!filesOf.get(path)?.push(value)) filesOf.set(path, [value]);
    }
    const isTaken = (name: string): boolean =>
      analysis.reports.some(({ object }) => identityOf(object.value).name === name);
    const [first, ...others] = split(
      { ...this.outlook, application: this.written },
      filesOf,
      viewFrom(project, file).installation,
      isTaken,
    );
    const { start, end } = this.object.document;
    const original = text.slice(start, end);
    const lineBreak = lineBreakOf(original);
    const heading = ['---', ...PRUNING.map((sentence) => `# ${sentence}`), ''].join(lineBreak);
    const added =
      (original.endsWith('\n') ? '' : lineBreak) +
      others.map((part) => heading + printYaml(part, { lineBreak, leadingKeys: LEADING_KEYS })).join('');
    const changes = [
      { file, edits: [...changeTo(project, this.object, first!).edits, { start: end, end, text: added }] },
    ];
    return {
      changes,
      confirm: `Pruning: the resources that move leave ${identityOf(this.written).name}, which deletes them if it prunes before the new Applications have synced. Automated pruning is off in it after this edit; turn it on only when every part is Synced.`,
    };
  }
}

export function applicationActions(snapshot: Snapshot, { object }: Report): Action[] {
  const [fullest] =
    outlooksByOrigin.get(object.origin)?.outlooks.toSorted((a, b) => b.figures.limit.used - a.figures.limit.used) ?? [];
  if (!fullest || !isManifestObject(object)) return [];
  const fixes = new ApplicationFixes(snapshot, object, fullest);
  return [...fixes.turnOnServerSideApply(), ...fixes.moveValues(), ...fixes.lowerHistory(), ...fixes.split()];
}
