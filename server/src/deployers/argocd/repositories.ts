/** Which folder is the checkout of a `repoURL`. */
import { readdirSync } from 'node:fs';
import { basename, dirname, isAbsolute, join, normalize, resolve, sep } from 'node:path';
import { globMatcher } from './glob';
import { NotForecast } from './source';
import { foldersInRepository, isInside, statOf } from '../../host/files';
import type { Project } from '../../workspace/project';
import { isTooWide, repositoryOf } from '../../host/scope';
import { ARGOCD_SETTING } from './settings';

/** Without scheme, user and `.git`, so that the SSH and HTTPS forms are equal. Empty for what is no URL. */
function addressOf(url: string): string {
  const [, host, path] =
    /^(?:[a-z+]+:\/\/(?:[^@/]*@)?([^/:]+)(?::\d+)?\/|(?:[^@/]+@)?([^/:]{2,}):(?!\/\/))(.+)$/i
      .exec(url.trim())
      ?.filter((part) => part !== undefined) ?? [];
  return host === undefined ? '' : `${host}/${path!.replace(/^\/|(\.git)?\/?$/g, '')}`.toLowerCase();
}

function subfoldersOf(folder: string): string[] {
  return statOf(folder)?.isDirectory()
    ? readdirSync(folder, { withFileTypes: true })
        .filter((entry) => entry.isDirectory() && !entry.name.startsWith('.'))
        .map(({ name }) => name)
        .sort()
    : [];
}

/** It remembers what it saw on the disk, so it serves for one `diskRevision`. */
export class Repositories {
  private readonly tops = new Map<string, string | undefined>();
  private readonly remotes = new Map<string, string[]>();

  constructor(private readonly project: Project) {}

  /** The URLs of the repository that holds `file`, without any password. */
  remotesOf(file: string): string[] {
    const top = this.topOf(dirname(file));
    if (top !== undefined && !this.remotes.has(top)) this.remotes.set(top, this.readRemotes(top));
    return this.remotes.get(top ?? '') ?? [];
  }

  topOf(folder: string): string | undefined {
    if (!this.tops.has(folder)) this.tops.set(folder, repositoryOf(folder));
    return this.tops.get(folder);
  }

  /** The checkout that has `path`, for an Application in `file`. Throws `NotForecast`. */
  rootWith(file: string, repoUrl: string, path: string): string {
    if (isAbsolute(path) || normalize(path).split(sep)[0] === '..')
      throw new NotForecast(`its path "${path}" leaves the repository`);
    const root = this.rootsFor(file, repoUrl).find((candidate) => statOf(join(candidate, path)));
    if (root === undefined) throw new NotForecast(`"${path}" is not in the workspace`);
    return root;
  }

  /** From the top of the checkout. Here a `*` stays within one name. */
  foldersMatching(file: string, repoUrl: string, pattern: string): string[] {
    const matchers = pattern.split('/').map(globMatcher);
    for (const root of this.rootsFor(file, repoUrl)) {
      const found = matchers.reduce(
        (paths, matches) =>
          paths.flatMap((path) =>
            subfoldersOf(join(root, path))
              .filter(matches)
              .map((name) => (path === '' ? name : `${path}/${name}`)),
          ),
        [''],
      );
      if (found.length > 0) return found;
    }
    return [];
  }

  /** The likeliest first. */
  private rootsFor(file: string, repoUrl: string): string[] {
    const address = addressOf(repoUrl);
    const config = this.project.configs.configFor(file);
    const named = Object.entries(config.settings.get(ARGOCD_SETTING)?.repositories ?? {}).find(
      ([url]) => url === repoUrl || (address !== '' && addressOf(url) === address),
    );
    if (named) return [resolve(dirname(config.file!), named[1])];

    const folder = dirname(file);
    const remotesIn = (checkout: string): string[] => this.remotesOf(join(checkout, '.git')).map(addressOf);
    const checkout = [folder, ...this.project.options.folders].find((candidate) =>
      remotesIn(candidate).includes(address),
    );
    if (checkout !== undefined) return [this.topOf(checkout)!];
    // A fork or a mirror keeps the name.
    if (remotesIn(folder).some((remote) => basename(remote) === basename(address))) return [this.topOf(folder)!];
    if (remotesIn(folder).length > 0)
      throw new NotForecast(
        `its repository ${address || 'URL'} is not in the workspace. If a folder holds it, name that under argocd.repositories in .kubefit.yaml`,
      );
    return this.guessedRoots(folder);
  }

  /** With no remote to go by, any folder above may be the top. */
  private guessedRoots(folder: string): string[] {
    const { folders, trusted } = this.project.options;
    const top = this.topOf(folder) ?? folders.find((candidate) => isInside(candidate, folder));
    const above = foldersInRepository(folder).filter(
      (candidate) => trusted || top === undefined || isInside(top, candidate),
    );
    return [...(top === undefined ? [] : [top]), ...above].filter(
      (candidate) => candidate === folder || !isTooWide(candidate),
    );
  }

  private readRemotes(top: string): string[] {
    const read = (path: string): string => this.project.files.readIfPresent(path) ?? '';
    // In a worktree or a submodule, `.git` is a file that names the real folder.
    const own = resolve(top, /^gitdir: (.*)/.exec(read(join(top, '.git')))?.[1]?.trim() ?? '.git');
    const sections = read(join(resolve(own, read(join(own, 'commondir')).trim()), 'config'))
      .split(/^\s*\[/m)
      .filter((section) => section.startsWith('remote '));
    const urls = sections.flatMap((section) => /^\s*url\s*=\s*(\S+)/m.exec(section)?.[1] ?? []);
    return urls.filter(addressOf).map((url) => url.replace(/^(https?:\/\/)[^@/]*@/, '$1'));
  }
}
