import type { Task } from '../../host/task';
import type { Inputs } from '../delivery';
import type { Rendered } from '../feature';
import type { Project, ProjectCache } from '../project';

const RENDERINGS: ProjectCache<Map<string, Rendered>> = { lifetime: 'disk', create: () => new Map() };

/** The survey, the check and a forecast all ask for what a deployer delivers. Programs read only what is saved. */
export async function renderOnce(project: Project, inputs: Inputs, task: Task): Promise<Rendered> {
  const known = project.cached(RENDERINGS);
  const key = JSON.stringify(inputs);
  const rendered = known.get(key) ?? (await project.sourceOf(inputs.source).render(project, inputs, task));
  known.set(key, rendered);
  return rendered;
}
