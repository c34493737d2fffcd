/** The kubectl commands of one Makefile. It may have one for each of thousands of files, so they are looked up by path. */
import { liveCommandsOf, type Makefile } from '../../core/make/makefile';
import { groupBy } from '../../core/model/group-by';
import { foldersUpFrom } from '../../host/files';
import type { Project } from '../../workspace/project';
import { MENTIONS_KUBECTL, installationsAmong, type Installation, type Operand } from './kubectl';
import { reachOf } from './reach';

export interface MadeInstallation extends Installation {
  readonly target: string;
  /** Whatever it names is one of these, or lies in one. */
  readonly paths: readonly string[];
  operandsNaming(file: string): Operand[];
}

const INSTALLING_TARGET = /^(install|deploy|apply)|crds?$/;
const MENTIONED = new RegExp(`${MENTIONS_KUBECTL.source}|kustomize`, 'i');

function installationsIn(project: Project, { rules }: Makefile): MadeInstallation[] {
  const targets = new Map(
    rules.flatMap((rule) => liveCommandsOf(rule, MENTIONED).map((command) => [command, rule.targets[0]])),
  );
  return installationsAmong([...targets.keys()]).map((installation) => {
    const reaches = installation.operands.map((operand) => ({ operand, ...reachOf(project, operand) }));
    return {
      ...installation,
      target: targets.get(installation.command) ?? '',
      paths: reaches.flatMap(({ paths }) => paths),
      operandsNaming: (file) => reaches.filter(({ covers }) => covers(file)).map(({ operand }) => operand),
    };
  });
}

export class Installations {
  readonly all: readonly MadeInstallation[];
  /** Those of the targets that install, where what they take cannot be told. */
  readonly openEnded: readonly MadeInstallation[];
  /** The same, and those that take it by a pipe. */
  readonly openEndedOrPiped: readonly MadeInstallation[];
  private readonly byPath: ReadonlyMap<string, readonly { installation: MadeInstallation; order: number }[]>;

  constructor(project: Project, makefile: Makefile) {
    this.all = installationsIn(project, makefile);
    const installing = this.all.filter(({ target }) => INSTALLING_TARGET.test(target));
    this.openEnded = installing.filter(({ isOpenEnded }) => isOpenEnded);
    this.openEndedOrPiped = installing.filter(({ isOpenEnded, command }) => isOpenEnded || command.feeders.length > 0);
    this.byPath = groupBy(
      this.all.flatMap((installation, order) => installation.paths.map((path) => ({ installation, order, path }))),
      ({ path }) => path,
    );
  }

  /** In the Makefile's order. */
  naming(file: string): MadeInstallation[] {
    const near = foldersUpFrom(file)
      .flatMap((path) => this.byPath.get(path) ?? [])
      .sort((a, b) => a.order - b.order)
      .map(({ installation }) => installation);
    return [...new Set(near)].filter((each) => each.operandsNaming(file).length > 0);
  }
}
