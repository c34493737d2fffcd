import * as z from 'zod/mini';
import { setting } from '../../core/settings/fields';
import { timeoutSeconds } from '../../core/settings/programs';
import { declareSetting } from '../../settings/declare';

const kustomizeSection = z.strictObject({
  loadOutsideRoot: setting(
    "Lets a kustomization read files outside its own folder: kustomize's --load-restrictor LoadRestrictionsNone.",
    z.boolean(),
  ),
  timeoutSeconds,
});

export const KUSTOMIZE_SETTING = declareSetting({
  key: 'kustomize',
  description: 'How kustomizations are built.',
  schema: () => kustomizeSection,
});
