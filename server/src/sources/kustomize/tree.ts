/** All that a kustomization reads, through its bases and components. */
import { isInline, isRemote, referencesOf, referencesOfPlugin, type Reference, type Role } from './references';
import type { Path } from '../../core/model/path';
import { fromPlain } from '../../core/model/plain';
import type { Location } from '../../core/text/location';
import { YamlFile } from '../../core/yaml/file';
import { locationIn } from '../../core/yaml/place';
import { SAVED, relativePosix } from '../../host/files';
import type { Project } from '../../workspace/project';
import type { KustomizeParameters } from '../parameters';
import { editsIn, withEdits } from './edits';
import { candidatesIn, kustomizationAt, kustomizationIn, pathOf, type Kustomization } from './locate';

export interface Input {
  readonly file: string;
  readonly role: Role;
  /** The kustomization that names it, and where. */
  readonly user: Kustomization;
  readonly reference: Reference;
  /** The entry of the outermost kustomization that leads to it. */
  readonly entry: Path;
}

function generatedIn(folder: string, paths: readonly string[]): Kustomization {
  const value = fromPlain({ resources: paths.map((path) => `./${relativePosix(folder, path)}`) });
  return { file: folder, folder, yaml: YamlFile.read(''), value, references: referencesOf(value) };
}

function topOf(project: Project, path: string, { resources, edits }: KustomizeParameters): Kustomization | undefined {
  const written = resources ? generatedIn(path, resources) : kustomizationAt(project, path);
  if (!written?.value || editsIn(edits).length === 0) return written;
  const value = withEdits(written.value, edits);
  return { ...written, value, references: referencesOf(value) };
}

export class KustomizeTree {
  /** With a deployer's edits. Undefined where there is no such file. */
  readonly top: Kustomization | undefined;
  /** The outermost first. */
  readonly kustomizations: Kustomization[] = [];
  readonly inputs: Input[] = [];
  readonly remotes: { readonly target: string; readonly location: Location }[] = [];
  /** For each kustomization below the outermost, the entry that leads to it. */
  readonly entries = new Map<string, Path>();
  private readonly visited = new Set<string>();

  constructor(
    private readonly project: Project,
    readonly file: string,
    readonly parameters: KustomizeParameters = {},
  ) {
    this.top = topOf(project, file, parameters);
    this.visit(this.top);
  }

  /** Whether the top kustomization is other than the disk has it. */
  get isEdited(): boolean {
    return this.parameters.resources !== undefined || editsIn(this.parameters.edits).length > 0;
  }

  /** Absent ones too. */
  get reads(): string[] {
    const own = this.kustomizations.flatMap(({ folder }) => candidatesIn(folder));
    return [...new Set([...own, ...this.inputs.map(({ file }) => file)])];
  }

  /** `pluginUser` is set below an entry of `transformers` or the like: there, resources configure plugins that it runs. */
  private visit(kustomization: Kustomization | undefined, entry?: Path, pluginUser?: Kustomization): void {
    const key = `${kustomization?.file}\0${pluginUser?.file}`;
    if (!kustomization || this.visited.has(key)) return;
    this.visited.add(key);
    this.kustomizations.push(kustomization);
    if (entry) this.entries.set(kustomization.file, entry);
    for (const reference of kustomization.references) {
      const runner =
        reference.role === 'plugin' ? kustomization : reference.role === 'resource' ? pluginUser : undefined;
      this.follow(kustomization, reference, entry ?? reference.path, runner);
    }
  }

  private follow(user: Kustomization, reference: Reference, entry: Path, pluginUser?: Kustomization): void {
    if (isRemote(reference))
      this.remotes.push({ target: reference.target, location: locationIn(user.file, user.yaml, reference.path) });
    const file = pathOf(reference, user);
    const inner = file === undefined ? undefined : kustomizationIn(file);
    if (inner !== undefined) return this.visit(kustomizationAt(this.project, inner), entry, pluginUser);
    if (file !== undefined)
      this.inputs.push({ file, role: pluginUser ? 'plugin' : reference.role, user, reference, entry });
    if (!pluginUser) return;
    const text = file === undefined ? (isInline(reference) ? reference.target : '') : SAVED.readIfPresent(file);
    const named = YamlFile.read(text ?? '').documents.flatMap(({ tree }) =>
      tree ? referencesOfPlugin(tree.root.value) : [],
    );
    for (const further of named)
      this.follow(pluginUser, { ...further, path: pluginUser === user ? reference.path : [] }, entry);
  }
}
