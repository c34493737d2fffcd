import { basename, dirname } from 'node:path';
import { FIX_SETTING } from '../fixes/settings';
import type { Choices, Flag, GivenFlags, Setting } from '../settings/declare';
import { modesOf, valueIn, type PathSettings } from '../settings/settings';
import type { ApplyMode } from '../core/measure/limits';
import type { SourceKind, SourceObject } from '../core/model/source';
import type { Mapping, Value } from '../core/model/value';
import { judge, type Report } from '../rules/judge';
import type { Policy, Rule } from '../rules/subject';
import { Configs, type FoundConfig } from '../settings/configs';
import { Files, relativePosix } from '../host/files';
import { Caches, type Cache } from './caches';
import { Deliveries } from './deliveries/deliveries';
import { asDeployed, type Deployment, type Inputs, type Reach } from './delivery';
import type { Declarations, Deployer, Feature, Source } from './feature';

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
  /** Those that features declare. */
  readonly flags?: GivenFlags;
}

export interface JudgeOptions {
  /** A custom resource's CRD. */
  readonly definition?: Mapping;
  /** For a caller that knows better than the project. */
  readonly deployment?: Deployment;
  /** The appliers of the delivery that it was rendered for. */
  readonly deploy?: (object: SourceObject) => Deployment | undefined;
}

const DEFAULT: Deployment = { apply: ['client-side'], source: 'the default' };

const FILE_SETTINGS: ProjectCache<Map<string, { config: FoundConfig; path: PathSettings }>> = {
  lifetime: 'analysis',
  create: () => new Map(),
};

export type ProjectCache<Content> = Cache<Project, Content>;

/** The user's files and settings, as the command line and the language server both see them. */
export class Project {
  readonly files = new Files();
  readonly configs: Configs;
  readonly sources: readonly Source[];
  readonly deployers: readonly Deployer[];
  readonly rules: readonly Rule[];
  readonly deliveries: Deliveries;
  /** Set by the language server. */
  onOutdated: (files?: readonly string[]) => void = () => {};
  /** Goes up when a file is saved, made or deleted. */
  diskRevision = 0;
  private readonly caches = new Caches<Project>(this);

  constructor(
    readonly options: ProjectOptions,
    readonly features: readonly Feature[],
    /** The project of which this one is another view. */
    private readonly first?: Project,
  ) {
    this.configs = new Configs(this.files, features, options.config);
    this.sources = features.flatMap(({ source }) => source ?? []);
    this.deployers = features.flatMap(({ deployer }) => deployer ?? []);
    this.rules = features.flatMap(({ rules = [] }) => rules);
    this.deliveries = new Deliveries(this);
  }

  cached<Content>(cache: ProjectCache<Content>): Content {
    return cache.isShared && this.first ? this.first.cached(cache) : this.caches.get(cache);
  }

  /** To be called before each analysis, so that it sees changed settings. */
  refresh(): void {
    this.configs.refresh();
    this.caches.drop('analysis');
  }

  /** What was found on disk depends on where kubefit may look, and on what it may run. */
  configure(change: Partial<Pick<ProjectOptions, 'folders' | 'trusted'>>): void {
    Object.assign(this.options, change);
    this.caches.drop('disk');
  }

  /** A file was saved, made or deleted. */
  diskChanged(): void {
    this.diskRevision++;
    this.caches.drop('disk');
    this.announceOutdated();
  }

  /** Background work has ended, so these open files (all, if none are named) should be analysed again. */
  announceOutdated(files?: readonly string[]): void {
    this.onOutdated(files);
  }

  usesSource(kind: SourceKind): boolean {
    return this.options.sources?.includes(kind) ?? true;
  }

  sourceOf(kind: SourceKind): Source {
    const source = this.sources.find((candidate) => candidate.kind === kind);
    if (!source) throw new Error(`No feature has the source "${kind}".`);
    return source;
  }

  /** The files whose objects go into a rendering. */
  async reachOf(inputs: Inputs): Promise<Reach> {
    return (await this.sourceOf(inputs.source).reachOf?.(this, inputs)) ?? { paths: [inputs.path], covers: () => true };
  }

  /** Throws a `ConfigError`. */
  judge(written: SourceObject, { deploy, ...options }: JudgeOptions = {}): Report {
    const object = this.beforeApplying(written);
    const deployment = options.deployment ?? deploy?.(object) ?? this.deploymentOf(object);
    const policy = this.policyFor(object, { ...options, deployment });
    return judge(asDeployed(object, deployment), policy, this.rules);
  }

  beforeApplying(object: SourceObject): SourceObject {
    return this.deployers.reduce((result, deployer) => deployer.beforeApplying?.(result) ?? result, object);
  }

  /** Undefined for an object that declares no delivery. */
  declarationsOf(object: Value): Declarations | undefined {
    return this.deployers.find(({ declarations }) => declarations?.includes(object))?.declarations;
  }

  /** Throws a `ConfigError`. */
  policyFor(object: SourceObject, { definition, deployment = this.deploymentOf(object) }: JudgeOptions = {}): Policy {
    const { config, path } = this.settingsFor(object.origin.extent.file);
    const { limits, warnAt } = config.settings;
    const { budget, silence, entries } = config.settings.forObject(object.value);
    const choices: Choices = {
      setting: (setting) => valueIn([config.settings.config, ...path.entries, ...entries], setting),
      flag: (flag) => this.flag(flag),
    };
    const { apply, source } = this.statedModeOf(object, deployment) ?? DEFAULT;
    return {
      apply,
      applySource: source,
      deployedBy: deployment?.by,
      isLeftOut: deployment?.isLeftOut,
      limits,
      warnAt,
      namespace: this.options.namespace ?? deployment?.namespace ?? path.namespace,
      definition,
      silence: [...path.silence, ...silence],
      budget,
      hasRecordedFit: Boolean(choices.setting(FIX_SETTING)?.fit),
      choices,
    };
  }

  /** The apply mode from the strongest evidence; undefined where there is none. Throws a `ConfigError`. */
  statedModeOf(object: SourceObject, deployment: Deployment | undefined): Deployment | undefined {
    const { config, path } = this.settingsFor(object.origin.extent.file);
    const settingsFile = basename(config.file ?? '');
    const { apply } = config.settings.config;
    if (this.options.apply) return { apply: this.options.apply, source: 'the --apply flag' };
    if (path.apply)
      return { apply: path.apply.modes, source: `the paths entry "${path.apply.match}" in ${settingsFile}` };
    if (deployment) return deployment;
    if (apply) return { apply: modesOf(apply), source: settingsFile };
    return firstOf(this.deployers, (deployer) => deployer.infer?.(this, object));
  }

  /** By the deliveries that cover it; else by the source that it lies in, such as a chart. */
  deploymentOf(object: SourceObject): Deployment | undefined {
    return (
      this.deliveries.deploymentOf(object) ?? firstOf(this.sources, (source) => source.deploymentOf?.(this, object))
    );
  }

  /** Undefined where it was not given. */
  flag<Value>(flag: Flag<Value>): Value | undefined {
    const texts = this.options.flags?.[flag.name];
    return texts && flag.parse(texts);
  }

  /** For a file, or for an object in it. Throws a `ConfigError`. */
  setting<Value>(setting: Setting<Value>, file: string, object?: Mapping): Value | undefined {
    const config = this.configs.configFor(file);
    return config.settings.get(setting, { path: relativePosix(dirname(config.file ?? file), file), object });
  }

  /** What `.kubefit.yaml` says about one file. Throws a `ConfigError`. */
  pathSettingsFor(file: string): PathSettings {
    return this.settingsFor(file).path;
  }

  private settingsFor(file: string): { config: FoundConfig; path: PathSettings } {
    const known = this.cached(FILE_SETTINGS);
    let found = known.get(file);
    if (!found) {
      const config = this.configs.configFor(file);
      found = { config, path: config.settings.forPath(relativePosix(dirname(config.file ?? file), file)) };
      known.set(file, found);
    }
    return found;
  }
}

function firstOf<Item, Result>(items: readonly Item[], ask: (item: Item) => Result | undefined): Result | undefined {
  for (const item of items) {
    const result = ask(item);
    if (result) return result;
  }
  return undefined;
}
