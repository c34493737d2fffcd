/** Finds the `.kubefit.yaml` and the Makefile that speak for a file. */
import { dirname, join } from 'node:path';
import { commandsFor, kubectlCommands, type KubectlCommand } from '../deployers/makefile/kubectl';
import { CONFIG_FILE, readConfig } from './read';
import { configSchemaOf, type Config, type ConfigSchema } from './schema';
import type { Feature } from '../workspace/feature';
import { Settings } from './settings';
import { InputError, reasonOf } from '../host/errors';
import { FileCache, foldersInRepository, foldersUpFrom, relativePosix, type Files } from '../host/files';

export const MAKEFILE_NAMES = ['GNUmakefile', 'makefile', 'Makefile'];

export interface FoundConfig {
  /** Absent where there is none, and the defaults apply. */
  readonly file?: string;
  readonly settings: Settings;
}

const DEFAULTS: FoundConfig = { settings: new Settings({}) };

export class Configs {
  private readonly parsed: FileCache<FoundConfig>;
  private readonly commands: FileCache<KubectlCommand[]>;
  private readonly configByFolder = new Map<string, FoundConfig>();
  private readonly makefilesByFolder = new Map<string, string[]>();
  private schema?: ConfigSchema;

  constructor(
    private readonly files: Files,
    private readonly features: readonly Feature[],
    /** The one that `--config` names. */
    private readonly chosen?: string,
  ) {
    this.parsed = new FileCache(files, (file) => ({ file, settings: new Settings(this.parse(file, this.read(file))) }));
    this.commands = new FileCache(files, (file) => kubectlCommands(this.read(file)));
  }

  /** Throws a `ConfigError`. */
  parse(file: string, text: string): Config {
    this.schema ??= configSchemaOf(this.features);
    return readConfig(file, text, this.schema);
  }

  /** Makes the next lookups go to the disk again. Files that have not changed are not read again. */
  refresh(): void {
    this.configByFolder.clear();
    this.makefilesByFolder.clear();
  }

  /** The nearest one, from `file` upward. Throws a `ConfigError`. */
  configFor(file: string): FoundConfig {
    return this.configIn(this.chosen ?? dirname(file));
  }

  /** The nearest first, within the file's repository. */
  makefilesFor(file: string): string[] {
    const folder = dirname(file);
    if (!this.makefilesByFolder.has(folder)) {
      const found = foldersInRepository(folder).flatMap(
        (above) => MAKEFILE_NAMES.map((name) => join(above, name)).find((path) => this.files.stamp(path)) ?? [],
      );
      this.makefilesByFolder.set(folder, found);
    }
    return this.makefilesByFolder.get(folder)!;
  }

  /** The kubectl commands that install `file`, from the nearest Makefile that has any. */
  installCommandsFor(file: string): KubectlCommand[] {
    for (const makefile of this.makefilesFor(file)) {
      const commands = commandsFor(this.commands.get(makefile) ?? [], relativePosix(dirname(makefile), file));
      if (commands.length > 0) return commands;
    }
    return [];
  }

  /** Those that were asked for since the last `refresh`. */
  inUse(): FoundConfig[] {
    return [...new Set(this.configByFolder.values())];
  }

  ignores(file: string): boolean {
    const config = this.configFor(file);
    return config.file !== undefined && config.settings.ignores(relativePosix(dirname(config.file), file));
  }

  private configIn(folder: string): FoundConfig {
    let found = this.configByFolder.get(folder);
    if (found) return found;
    if (this.chosen !== undefined)
      found = this.parsed.get(this.chosen) ?? this.refuse(this.chosen, 'there is no such file');
    for (const above of foldersUpFrom(folder)) found ??= this.parsed.get(join(above, CONFIG_FILE));
    this.configByFolder.set(folder, found ?? DEFAULTS);
    return found ?? DEFAULTS;
  }

  private read(file: string): string {
    try {
      return this.files.read(file);
    } catch (error) {
      this.refuse(file, reasonOf(error));
    }
  }

  private refuse(file: string, reason: string): never {
    throw new InputError(`Cannot read ${file}: ${reason}.`);
  }
}
