/** The kubectl commands that a repository's Makefiles, scripts, workflows, manuals and containers hold. */
import { basename, dirname, join, relative, resolve } from 'node:path';
import { commandsIn, readScript, type Command } from '../../core/make/shell';
import { MAKEFILE_NAMES, pathsMatching, type BuildSource } from '../../core/make/source';
import { Traced, UNKNOWN } from '../../core/make/traced';
import { getEntries, getString } from '../../core/model/access';
import type { Value } from '../../core/model/value';
import { YamlError, readValues } from '../../core/yaml/values';
import {
  MENTIONS_KUBECTL,
  installationsAmong,
  type Installation,
  type Operand,
} from '../../deployers/makefile/kubectl';
import { makefileOf } from '../../deployers/makefile/makefiles';
import { isUrl, patternOf, reachOf } from '../../deployers/makefile/reach';
import { readRemotes } from '../../deployers/remotes';
import { relativePosix } from '../../host/files';
import { namesIn, readIfPossible } from '../../host/listing';
import { repositoryOf } from '../../host/scope';
import type { Task } from '../../host/task';
import type { Report } from '../../rules/judge';
import type { Project } from '../project';
import { containerScriptsOf } from './containers';
import { fileOf, type Repository } from './repository';

/** One operand of one command. */
export interface Evidence {
  readonly mode: Installation['mode'];
  /** The file that holds the command. */
  readonly file: string;
  /** The command, cut down to what matters, and so without any token that it may hold. */
  readonly summary: string;
  /** Only the commands of the lowest rank that name a file count for it. */
  readonly rank: number;
  names(file: string): boolean;
}

interface Passage {
  readonly commands: readonly Command[];
  readonly rank: number;
}

/** What is run, or is the first thing that users read; another page; a mention in a sentence. */
const RANKS = { direct: 0, page: 1, mention: 2 };
/** A URL may be that of an older release. */
const BY_URL = 3;
const SCRIPT = /\.(?:sh|bash)$/;
const PAGE = /\.(?:mdx?|markdown)$/i;
const HISTORY = /change-?log|release[-_]?notes|(?:^|\/)(?:design|proposals?|keps?|blog)\//i;
const PIPELINES = [
  /(?:^|\/)\.(?:github|gitea|forgejo|circleci|buildkite|taskfiles)\/.*\.ya?ml$/,
  /(?:^|\/)(?:\.gitlab-ci|taskfile[^/]*|azure-pipelines)\.ya?ml$/i,
];
const FENCED = /^([ \t>]*)(```+|~~~+)[^\n]*\n([^]*?)^[ \t>]*\2/gm;

class Search {
  private readonly source: BuildSource;

  constructor(
    private readonly project: Project,
    private readonly top: string,
    private readonly files: readonly string[],
    private readonly repositoryNames: readonly string[],
  ) {
    this.source = { list: namesIn, read: (file) => readIfPossible(project.files, file) };
  }

  evidenceIn(file: string): Evidence[] {
    if (MAKEFILE_NAMES.includes(basename(file)))
      return makefileOf(this.project, file).installations.flatMap((each) => this.evidenceOf(each, file, RANKS.direct));
    return this.passagesOf(file).flatMap(({ commands, rank }) =>
      installationsAmong(commands).flatMap((each) => this.evidenceOf(each, file, rank)),
    );
  }

  /** A container has files of its own, so only its URLs can name one of the repository. */
  evidenceInContainers(report: Report): Evidence[] {
    return containerScriptsOf(report.object.value)
      .flatMap((script) => installationsAmong(this.commandsOf(script, this.top)))
      .map((each) => ({ ...each, operands: each.operands.filter(({ text }) => isUrl(text)) }))
      .flatMap((each) => this.evidenceOf(each, fileOf(report), RANKS.direct));
  }

  private passagesOf(file: string): Passage[] {
    const path = relativePosix(this.top, file);
    const isPage = PAGE.test(path) && !HISTORY.test(path);
    const text = isPage || [SCRIPT, ...PIPELINES].some((kind) => kind.test(path)) ? (this.source.read(file) ?? '') : '';
    if (!MENTIONS_KUBECTL.test(text)) return [];
    if (isPage) return this.passagesOfPage(text, /^(?:readme|install)[^/]*$/i.test(path) ? RANKS.direct : RANKS.page);
    if (SCRIPT.test(path))
      return [{ commands: readScript(file, { folder: this.top, source: this.source }).commands, rank: RANKS.direct }];
    try {
      return readValues(text).flatMap((value) => this.passagesOfPipeline(value, this.top));
    } catch (error) {
      if (error instanceof YamlError) return [];
      throw error;
    }
  }

  private passagesOfPage(text: string, rank: number): Passage[] {
    const blocks = [...text.matchAll(FENCED)].map(([, , , block = '']) => block);
    const prose = text.replace(FENCED, '');
    const indented = prose.match(/(?:^(?: {4}|\t).*\n?)+/gm) ?? [];
    const mentions = prose.match(/(?<=`)[^`\n]*kubectl [^`\n]*(?=`)/g) ?? [];
    const passage = (script: string, ownRank: number): Passage => ({
      commands: this.commandsOf(script.replace(/^[ \t>]*(?:[$%] )?/gm, '').replace(/<[\w -]+>/g, UNKNOWN), this.top),
      rank: ownRank,
    });
    return [
      ...[...blocks, ...indented].map((block) => passage(block, rank)),
      ...mentions.map((each) => passage(each, RANKS.mention)),
    ];
  }

  /** Every text in a workflow may be a script. */
  private passagesOfPipeline(value: Value, outer: string): Passage[] {
    if (value.kind === 'string') return [{ commands: this.commandsOf(value.value, outer), rank: RANKS.direct }];
    if (value.kind === 'sequence') return value.values.flatMap((item) => this.passagesOfPipeline(item, outer));
    const named =
      getString(value, 'working-directory') ??
      getString(value, 'defaults', 'run', 'working-directory') ??
      getString(value, 'dir');
    const folder = named === undefined || named.includes('{{') ? outer : resolve(this.top, named);
    return getEntries(value).flatMap(([key, inner]) =>
      /^(?:name|desc|description)$/.test(key) ? [] : this.passagesOfPipeline(inner, folder),
    );
  }

  private commandsOf(script: string, folder: string): Command[] {
    if (!MENTIONS_KUBECTL.test(script)) return [];
    return commandsIn(Traced.of(script.replace(/\$?\{\{.*?\}\}/g, UNKNOWN)), { folder, source: this.source });
  }

  private evidenceOf({ mode, verb, operands }: Installation, file: string, rank: number): Evidence[] {
    return operands.flatMap((written) => {
      const operand = isUrl(written.text) ? this.ofOwnUrl(written) : this.settled(written, file);
      if (!operand) return [];
      const path = relativePosix(this.top, resolve(operand.folder, patternOf(operand))) || '.';
      const flag =
        mode === 'server-side'
          ? ' --server-side'
          : mode === 'client-side' && verb.text !== 'apply'
            ? ' --save-config'
            : '';
      return {
        mode,
        file,
        summary: `kubectl ${verb.text}${flag} ${operand.kind === 'kustomization' ? '-k' : '-f'} ${path}`,
        rank: isUrl(written.text) ? BY_URL : rank,
        names: reachOf(this.project, operand),
      };
    });
  }

  private exists(operand: Operand): boolean {
    return pathsMatching(patternOf(operand), operand.folder, this.source).length > 0;
  }

  /** Where a command is run is seldom said: beside its file, at the top, or after a `cd` into a fresh clone. */
  private settled(operand: Operand, file: string): Operand | undefined {
    if (MAKEFILE_NAMES.includes(basename(file))) return operand;
    const steps = relative(this.top, operand.folder);
    const inClone = join(this.top, ...steps.split(/[/\\]/).slice(1));
    return [resolve(dirname(file), steps), operand.folder, inClone]
      .map((folder) => ({ ...operand, folder }))
      .find((each) => this.exists(each));
  }

  /** The longest end of a URL in this repository that is a path here; for a release's asset, the one file of its name. */
  private ofOwnUrl({ text, kind }: Operand): Operand | undefined {
    const steps = text
      .replace(/[?#].*/, '')
      .split('/')
      .filter(Boolean);
    const start = steps.findIndex((step, index) =>
      this.repositoryNames.includes(`${steps[index - 1]}/${step}`.replace(/\.git$/, '').toLowerCase()),
    );
    const paths = start < 0 ? [] : steps.slice(start + 1).map((_, index) => steps.slice(start + 1 + index).join('/'));
    const assets =
      steps[start + 1] === 'releases' && start >= 0 ? this.files.filter((file) => basename(file) === steps.at(-1)) : [];
    return [...paths, ...(assets.length === 1 ? assets.map((file) => relativePosix(this.top, file)) : [])]
      .filter((path) => !path.startsWith(UNKNOWN))
      .map((path) => ({ folder: this.top, text: path, kind }))
      .find((operand) => this.exists(operand));
  }
}

export async function findEvidence(
  { project, top, files }: Repository,
  reports: readonly Report[],
  task: Task,
): Promise<Evidence[]> {
  const remotes = readRemotes(project.files, repositoryOf(top) ?? top);
  const names = remotes.map((url) =>
    url
      .toLowerCase()
      .replace(/(?:\.git)?\/?$/, '')
      .split(/[/:]/)
      .slice(-2)
      .join('/'),
  );
  const search = new Search(project, top, files, names);
  const evidence: Evidence[] = [];
  for (const file of files) {
    evidence.push(...search.evidenceIn(file));
    await task.pause();
  }
  return [...evidence, ...reports.flatMap((report) => search.evidenceInContainers(report))];
}

/** The commands that count for a file. */
export function evidenceFor(evidence: readonly Evidence[], file: string): Evidence[] {
  const naming = evidence.filter((each) => each.names(file));
  const best = Math.min(...naming.map(({ rank }) => rank));
  return naming.filter(({ rank }) => rank === best);
}
