import type { Mapping } from '../../core/model/value';
import type { Context, Orders } from '../../workspace/delivery';
import type { Project } from '../../workspace/project';
import { Gap } from '../gap';
import { orderOfRelease } from './helm-release';
import { isHelmRelease } from './kinds';
import { orderOfKustomization } from './kustomization';

export async function ordersOf(project: Project, declaration: Mapping, context: Context): Promise<Orders> {
  try {
    const order = await (isHelmRelease(declaration) ? orderOfRelease : orderOfKustomization)(
      project,
      declaration,
      context,
    );
    return { deliveries: [order], gaps: order.doubt ? [order.doubt] : [] };
  } catch (error) {
    if (error instanceof Gap) return { deliveries: [], gaps: [error] };
    throw error;
  }
}
