/** Which Applications deploy which files. */
import { dirname } from 'node:path';
import { applyModeOf, destinationNamespace, ownSyncOptions, syncOptionsOf, withTracking } from './sync';
import type { Installation } from './installation';
import { NotForecast, deploysSomething, directoryFilter, sourcesOf } from './source';
import { ConfigError } from '../../settings/read';
import { identityOf } from '../../core/model/identity';
import type { SourceKind, SourceObject } from '../../core/model/source';
import type { Mapping } from '../../core/model/value';
import { formatCount } from '../../core/text/format';
import { foldersUpFrom, relativePosix } from '../../host/files';
import { kustomizationIn, kustomizations, pathOf } from '../../sources/kustomize/locate';
import type { Deployment } from '../../workspace/plugin';
import type { Project } from '../../workspace/project';
import type { Task } from '../../host/task';
import type { Located } from './locate';
import { viewFrom, type View } from './view';

export interface Deployer {
  readonly application: Mapping;
  readonly installation: Installation;
}

interface Target extends Deployer {
  /** Files, or folders with what is in them. */
  readonly paths: readonly string[];
  covers(file: string, kind: SourceKind): boolean;
}

/** Several Applications give all their modes, and the longest tracking annotation. */
export function deploymentBy(deployers: readonly Deployer[]): (object: Mapping) => Deployment {
  const lengthOf = ({ application }: Deployer): number =>
    identityOf(application).name.length + (destinationNamespace(application)?.length ?? 0);
  const byMode = new Map(deployers.map((deployer) => [applyModeOf(syncOptionsOf(deployer.application)), deployer]));
  const longest = deployers.reduce((a, b) => (lengthOf(b) > lengthOf(a) ? b : a));
  const named = identityOf((byMode.get('client-side') ?? longest).application).name;
  const count = new Set(deployers.map(({ application }) => application)).size;
  const subject = `the Argo CD Application ${named}${count > 1 ? ` and ${formatCount(count - 1)} more` : ''}`;
  return (object) => {
    const own = ownSyncOptions(object);
    const apply = [
      ...new Set([...byMode.values()].map(({ application }) => applyModeOf(syncOptionsOf(application), own))),
    ];
    const isOverridden = [...byMode.keys()].some((mode) => !apply.includes(mode));
    const source = isOverridden ? `its own sync option, under ${subject}` : subject;
    return {
      apply,
      source,
      namespace: destinationNamespace(longest.application),
      value: withTracking(object, longest.application, longest.installation),
    };
  };
}

/** A kustomization, its bases, and the files of their resources. */
function kustomizedFiles(folder: string): string[] {
  const files = new Set([kustomizationIn(folder) ?? []].flat());
  const unread = [...files];
  for (const file of unread) {
    for (const reference of kustomizations.get(file)?.references ?? []) {
      const path = reference.role === 'resource' ? pathOf(reference, file) : undefined;
      const base = path === undefined ? undefined : kustomizationIn(path);
      if (base !== undefined && !files.has(base)) unread.push(base);
      if (path !== undefined) files.add(base ?? path);
    }
  }
  return [...files];
}

function reachOf({ source, type, folder }: Located): Pick<Target, 'paths' | 'covers'> {
  if (type === 'Kustomize') return { paths: kustomizedFiles(folder), covers: () => true };
  // What a plugin reads is not known, but it is handed this folder.
  if (type !== 'Directory') return { paths: [folder], covers: (_, kind) => kind !== 'go' };
  const isRead = directoryFilter(source);
  return { paths: [folder], covers: (file, kind) => kind === 'manifest' && isRead(relativePosix(folder, file)) };
}

function targetsOf(view: View, owner: Mapping): Target[] {
  return view.applicationsOf(owner).applications.flatMap((application) =>
    sourcesOf(application)
      .filter(deploysSomething)
      .flatMap((source) => {
        const located = view.locate(source);
        return located instanceof NotForecast
          ? []
          : [{ application, installation: view.installation, ...reachOf(located) }];
      }),
  );
}

export class Deployments {
  private readonly byOwnerFile = new Map<
    string,
    { readonly view: View; readonly targets: ReadonlyMap<Mapping, readonly Target[]> }
  >();
  private byPath: Map<string, Target[]> | undefined;
  private readonly byFile = new Map<string, ((object: Mapping) => Deployment) | undefined>();

  constructor(private readonly project: Project) {}

  has(file: string): boolean {
    return this.byOwnerFile.has(file);
  }

  /** The Applications and ApplicationSets that a file has now. */
  async record(file: string, owners: readonly Mapping[], task: Task): Promise<void> {
    const view = owners.length > 0 ? this.usableView(file) : undefined;
    if (!view) return this.forget(file);
    const earlier = this.byOwnerFile.get(file);
    const known = earlier?.view === view ? earlier.targets : undefined;
    if (known?.size === new Set(owners).size && owners.every((owner) => known.has(owner))) return;
    const targets = new Map<Mapping, readonly Target[]>();
    for (const owner of owners) {
      targets.set(owner, known?.get(owner) ?? targetsOf(view, owner));
      await task.pause();
    }
    this.byOwnerFile.set(file, { view, targets });
    this.byPath = undefined;
  }

  forgetDeleted(): void {
    for (const file of this.byOwnerFile.keys()) if (this.project.files.stamp(file) === undefined) this.forget(file);
  }

  of({ value, source, origin, builtFrom }: SourceObject): Deployment | undefined {
    const byPath = this.byPath ?? this.index();
    const file = builtFrom ?? origin.extent.file;
    const key = `${source} ${file}`;
    if (!this.byFile.has(key)) {
      const targets = [file, ...foldersUpFrom(dirname(file))]
        .flatMap((path) => byPath.get(path) ?? [])
        .filter((target) => target.covers(file, source));
      this.byFile.set(key, targets.length > 0 ? deploymentBy(targets) : undefined);
    }
    return this.byFile.get(key)?.(value);
  }

  private forget(file: string): void {
    if (this.byOwnerFile.delete(file)) this.byPath = undefined;
  }

  /** Wrong settings are reported with the files that they are for. */
  private usableView(file: string): View | undefined {
    try {
      return this.project.configs.ignores(file) ? undefined : viewFrom(this.project, file);
    } catch (error) {
      if (error instanceof ConfigError) return undefined;
      throw error;
    }
  }

  private index(): Map<string, Target[]> {
    const byPath = new Map<string, Target[]>();
    for (const target of [...this.byOwnerFile.values()].flatMap(({ targets }) => [...targets.values()].flat())) {
      for (const path of target.paths) if (!byPath.get(path)?.push(target)) byPath.set(path, [target]);
    }
    this.byFile.clear();
    return (this.byPath = byPath);
  }
}
