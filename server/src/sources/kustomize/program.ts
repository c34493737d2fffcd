/** The user's `kustomize`, or else `kubectl`. */
import { DEFAULT_TIMEOUT_SECONDS } from '../../core/settings/programs';
import { findProgram, runProgram, type Permissions } from '../../host/program';
import type { Task } from '../../host/task';
import type { Project } from '../../workspace/project';
import { RenderError } from '../rendering';
import { KUSTOMIZE_SETTING } from './settings';

export interface Builder {
  readonly program: string;
  readonly args: readonly string[];
  readonly timeoutSeconds: number;
  readonly permissions: Permissions;
}

/** By the settings of `file`. Throws a `RenderError` or a `ConfigError`. */
export function builderFor(project: Project, file: string, loadOutsideRoot = false): Builder {
  const settings = project.setting(KUSTOMIZE_SETTING, file) ?? {};
  const kustomize = findProgram('kustomize');
  const program = kustomize ?? findProgram('kubectl');
  if (program === undefined)
    throw new RenderError(
      'This kustomization is not measured, since neither kustomize nor kubectl is on the PATH. ' +
        'Install one, or leave kustomizations out with --sources or with "ignore" in .kubefit.yaml.',
      { reason: 'needs-program', isPassing: true },
    );
  const args = [
    kustomize ? 'build' : 'kustomize',
    ...(loadOutsideRoot || settings.loadOutsideRoot ? ['--load-restrictor=LoadRestrictionsNone'] : []),
  ];
  const { trusted, allowFetch } = project.options;
  const timeoutSeconds = settings.timeoutSeconds ?? DEFAULT_TIMEOUT_SECONDS;
  return { program, args, timeoutSeconds, permissions: { trusted, allowFetch } };
}

/** A version manager picks its program by `cwd`. Throws a `ProgramError`. */
export async function runBuild(builder: Builder, folder: string, cwd: string, task: Task): Promise<string> {
  return (await runProgram(builder.program, [...builder.args, folder], { ...builder, cwd, task })).toString();
}
