import * as z from 'zod/mini';
import { setting } from './fields';
import { timeoutSeconds } from './programs';

export const kustomizeSection = z.strictObject({
  loadOutsideRoot: setting(
    "Lets a kustomization read files outside its own folder: kustomize's --load-restrictor LoadRestrictionsNone.",
    z.boolean(),
  ),
  timeoutSeconds,
});
