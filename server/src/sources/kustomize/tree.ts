/** All that a kustomization reads, through its bases and components. */
import { isInline, isRemote, referencesOfPlugin, type Reference, type Role } from './references';
import type { Path } from '../../core/model/path';
import type { Location } from '../../core/text/location';
import { YamlFile } from '../../core/yaml/file';
import { locationIn } from '../../core/yaml/place';
import { disk, kustomizationIn, kustomizations, pathOf, type Kustomization } from './locate';

export interface Input {
  readonly file: string;
  readonly role: Role;
  /** The kustomization that names it, and where. */
  readonly user: Kustomization;
  readonly reference: Reference;
  /** The entry of the outermost kustomization that leads to it. */
  readonly entry: Path;
}

export class KustomizeTree {
  /** The outermost first. */
  readonly kustomizations: Kustomization[] = [];
  readonly inputs: Input[] = [];
  readonly remotes: { readonly target: string; readonly location: Location }[] = [];
  /** For each kustomization below the outermost, the entry that leads to it. */
  readonly entries = new Map<string, Path>();
  private readonly visited = new Set<string>();

  constructor(readonly file: string) {
    this.visit(file);
  }

  get files(): string[] {
    return [...this.kustomizations, ...this.inputs].map(({ file }) => file);
  }

  get stamp(): string {
    return JSON.stringify(this.files.map((file) => [file, disk.stamp(file)]));
  }

  /** `pluginUser` is set below an entry of `transformers` or the like: there, resources configure plugins that it runs. */
  private visit(file: string, entry?: Path, pluginUser?: Kustomization): void {
    const kustomization = kustomizations.get(file);
    const key = `${file}\0${pluginUser?.file}`;
    if (!kustomization || this.visited.has(key)) return;
    this.visited.add(key);
    this.kustomizations.push(kustomization);
    if (entry) this.entries.set(file, entry);
    for (const reference of kustomization.references) {
      const runner =
        reference.role === 'plugin' ? kustomization : reference.role === 'resource' ? pluginUser : undefined;
      this.follow(kustomization, reference, entry ?? reference.path, runner);
    }
  }

  private follow(user: Kustomization, reference: Reference, entry: Path, pluginUser?: Kustomization): void {
    if (isRemote(reference))
      this.remotes.push({ target: reference.target, location: locationIn(user.file, user.yaml, reference.path) });
    const file = pathOf(reference, user.file);
    const inner = file === undefined ? undefined : kustomizationIn(file);
    if (inner !== undefined) return this.visit(inner, entry, pluginUser);
    if (file !== undefined)
      this.inputs.push({ file, role: pluginUser ? 'plugin' : reference.role, user, reference, entry });
    if (!pluginUser) return;
    const text = file === undefined ? (isInline(reference) ? reference.target : '') : disk.readIfPresent(file);
    const named = YamlFile.read(text ?? '').documents.flatMap(({ tree }) =>
      tree ? referencesOfPlugin(tree.root.value) : [],
    );
    for (const further of named)
      this.follow(pluginUser, { ...further, path: pluginUser === user ? reference.path : [] }, entry);
  }
}
