/** `objects[].fix` in `.kubefit.yaml`: the fixes that a bare `kubefit fix` applies. */
import * as z from 'zod/mini';
import { APPLY_MODES } from '../core/measure/limits';
import { setting, texts } from '../core/settings/fields';
import { declareSetting } from '../settings/declare';

const fitRecord = z.strictObject({
  step: z.string(),
  through: z.string(),
  types: setting(
    'The fields that held large Kubernetes types at the first fit. Types that are added later give way first.',
    texts(),
  ),
});

const fixSection = z.strictObject({
  fit: setting('Get under the limit, or the budget, with the least loss of descriptions.', z.boolean()),
  fitFor: setting(
    "The apply modes to fit for, where they are not the object's own.",
    z.array(z.enum(APPLY_MODES)).check(z.minLength(1, { error: 'must not be empty' })),
  ),
  fitted: setting(
    'Where the last fit stopped, so that the next diff is small. kubefit writes this; remove it to fit afresh.',
    fitRecord,
  ),
  compactify: setting(
    'Fields that keep their description and lose those below: spec.template, or "v2 spec.template" for one version.',
    texts(),
  ),
  compactifyEmbedded: setting('Drop the descriptions of every embedded Kubernetes type.', z.boolean()),
  schemaless: setting('Fields that lose their schema, and with it validation and defaults.', texts()),
  shareVersions: setting(
    "Give all versions the preferred one's descriptions, so that etcd stores the schema once.",
    z.boolean(),
  ),
  stripServerFields: setting('Remove managedFields, status and the like.', z.boolean()),
  resolveRefs: setting('Replace $ref and definitions with YAML anchors.', z.boolean()),
  extract: setting('Turn repeats into YAML anchors. This shrinks the file, not what the cluster stores.', z.boolean()),
  inline: setting('Write out all YAML aliases.', z.boolean()),
});

export type FixSettings = z.infer<typeof fixSection>;
/** Where a fit stopped: the step, and the last description that gave way in it. */
export type FitRecord = z.infer<typeof fitRecord>;

export const FIX_SETTING = declareSetting({
  key: 'fix',
  description: 'What "kubefit fix" does to it.',
  scopes: ['objects'],
  schema: () => fixSection,
});
