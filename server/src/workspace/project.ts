import { basename, dirname } from 'node:path';
import { modesOf, type PathSettings } from '../settings/settings';
import type { ApplyMode } from '../core/measure/limits';
import type { SourceKind, SourceObject } from '../core/model/source';
import type { Mapping } from '../core/model/value';
import { judge, type Report } from '../rules/judge';
import type { Policy } from '../rules/subject';
import { formatList } from '../core/text/format';
import { Configs, type FoundConfig } from '../settings/configs';
import { Files, relativePosix } from '../host/files';
import type { Deployment, Plugin } from './plugin';

/** What the command line's flags, or the editor, decide. Paths are absolute. */
export interface ProjectOptions {
  /** The editor's workspace folders, or the working folder. */
  folders: readonly string[];
  /** Whether helm, kustomize and kubectl may be run on the files. */
  trusted: boolean;
  /** Whether they may fetch missing dependencies and remote bases. */
  readonly allowFetch?: boolean;
  readonly config?: string;
  readonly apply?: readonly ApplyMode[];
  readonly namespace?: string;
  readonly sources?: readonly SourceKind[];
  readonly valuesFiles?: readonly string[];
  readonly releaseName?: string;
  readonly crdOptions?: string;
}

export interface JudgeOptions {
  /** A custom resource's CRD. */
  readonly definition?: Mapping;
  /** For a caller that knows better than the plugins. */
  readonly deployment?: Deployment;
}

type ApplyChoice = Pick<Deployment, 'apply' | 'source'>;

/** The user's files and settings, as the command line and the language server both see them. */
export class Project {
  readonly files = new Files();
  readonly configs: Configs;
  /** Set by the language server. */
  onOutdated: (files?: readonly string[]) => void = () => {};
  /** Goes up when a file is saved, made or deleted. What depends on the disk can be cached by it. */
  diskRevision = 0;
  private readonly byFile = new Map<string, { config: FoundConfig; path: PathSettings; fallback: ApplyChoice }>();

  constructor(
    readonly options: ProjectOptions,
    readonly plugins: readonly Plugin[],
  ) {
    this.configs = new Configs(this.files, options.config);
  }

  /** To be called before each analysis, so that it sees changed settings. */
  refresh(): void {
    this.configs.refresh();
    this.byFile.clear();
  }

  /** Background work has ended, so these open files (all, if none are named) should be analysed again. */
  announceOutdated(files?: readonly string[]): void {
    this.onOutdated(files);
  }

  usesSource(kind: SourceKind): boolean {
    return this.options.sources?.includes(kind) ?? true;
  }

  /** Throws a `ConfigError`. */
  judge(object: SourceObject, options: JudgeOptions = {}): Report {
    const deployment = options.deployment ?? this.deploymentOf(object);
    const policy = this.policyFor(object, { ...options, deployment });
    return judge(deployment?.value ? { ...object, value: deployment.value } : object, policy);
  }

  /** Throws a `ConfigError`. */
  policyFor(object: SourceObject, { definition, deployment = this.deploymentOf(object) }: JudgeOptions = {}): Policy {
    const { config, path, fallback } = this.settingsFor(object.origin.extent.file);
    const { limits, warnAt } = config.settings;
    const { budget, silence = [], fix } = config.settings.forObject(object.value);
    const flag = this.options.apply && { apply: this.options.apply, source: 'the --apply flag' };
    const entry = path.apply && {
      apply: path.apply.modes,
      source: `the paths entry "${path.apply.match}" in ${basename(config.file!)}`,
    };
    const { apply, source } = flag ?? entry ?? deployment ?? fallback;
    const namespace = this.options.namespace ?? deployment?.namespace ?? path.namespace;
    const hasRecordedFit = fix !== undefined && 'fit' in fix && Boolean(fix.fit);
    return {
      apply,
      applySource: source,
      limits,
      warnAt,
      namespace,
      definition,
      silence: [...path.silence, ...silence],
      budget,
      hasRecordedFit,
    };
  }

  /** For a finding that belongs to no object. */
  silences(file: string, code: string): boolean {
    return this.settingsFor(file).path.silence.includes(code);
  }

  deploymentOf(object: SourceObject): Deployment | undefined {
    for (const plugin of this.plugins) {
      const deployment = plugin.deployment?.(this, object);
      if (deployment) return deployment;
    }
    return undefined;
  }

  private settingsFor(file: string): { config: FoundConfig; path: PathSettings; fallback: ApplyChoice } {
    let found = this.byFile.get(file);
    if (!found) {
      const config = this.configs.configFor(file);
      found = {
        config,
        path: config.settings.forPath(relativePosix(dirname(config.file ?? file), file)),
        fallback: this.fallbackFor(file, config),
      };
      this.byFile.set(file, found);
    }
    return found;
  }

  private fallbackFor(file: string, config: FoundConfig): ApplyChoice {
    const { apply } = config.settings.config;
    if (apply) return { apply: modesOf(apply), source: basename(config.file!) };
    const commands = this.configs.installCommandsFor(file);
    if (commands.length === 0) return { apply: ['client-side'], source: 'the default' };
    return {
      apply: modesOf(commands.map(({ mode }) => mode)),
      source: `kubectl in the Makefile (${formatList([...new Set(commands.map(({ target }) => target))])})`,
    };
  }
}
