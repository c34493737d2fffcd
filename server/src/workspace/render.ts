/** From deliveries to objects. */
import type { Task } from '../host/task';
import type { Finding } from '../rules/finding';
import { mapWithProgress } from '../sources/rendering';
import type { Delivery } from './delivery';
import { guarded } from './failures';
import type { Rendered } from './feature';
import type { Project } from './project';

export interface Delivered extends Rendered {
  readonly delivery: Delivery;
}

function keyOf({ code, location, message }: Finding): string {
  return JSON.stringify([code.name, location, message]);
}

/**
 * A base may need what its overlay gives it, and is then measured as a part of that. And what stops several
 * renderings, such as a remote base, is said once.
 */
function withEachCauseOnce(all: readonly Delivered[]): Delivered[] {
  const parts = new Set(all.flatMap(({ objects, parts = [] }) => (objects.length > 0 ? parts : [])));
  const said = new Set<string>();
  const isNew = (finding: Finding): boolean => !said.has(keyOf(finding));
  return all.map((each) => {
    const findings =
      each.objects.length === 0 && parts.has(each.delivery.inputs.path) ? [] : each.findings.filter(isNew);
    for (const finding of findings) said.add(keyOf(finding));
    return { ...each, findings };
  });
}

/** In the order of `deliveries`. */
export async function renderAll(
  project: Project,
  deliveries: readonly Delivery[],
  task: Task,
  failures: Finding[],
): Promise<Delivered[]> {
  const render = async (delivery: Delivery): Promise<Delivered> => {
    const { inputs } = delivery;
    const rendered = await guarded(
      inputs.path,
      () => project.sourceOf(inputs.source).render(project, inputs, task),
      failures,
    );
    return { delivery, objects: [], findings: [], ...rendered };
  };
  return withEachCauseOnce(await mapWithProgress(deliveries, ({ inputs }) => inputs.path, task, render));
}
