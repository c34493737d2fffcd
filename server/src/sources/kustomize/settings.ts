import * as z from 'zod/mini';
import { setting } from '../../core/settings/fields';
import { timeoutSeconds } from '../../core/settings/programs';

export const kustomizeSection = z.strictObject({
  loadOutsideRoot: setting(
    "Lets a kustomization read files outside its own folder: kustomize's --load-restrictor LoadRestrictionsNone.",
    z.boolean(),
  ),
  timeoutSeconds,
});
