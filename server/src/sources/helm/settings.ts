import * as z from 'zod/mini';
import { setting, texts } from '../../core/settings/fields';
import { timeoutSeconds } from '../../core/settings/programs';

const rendering = {
  release: setting('The release name. The default is "release-name", as for "helm template".', z.string()),
  values: setting('Values files, from the folder of this file. Later ones win.', texts()),
  kubeVersion: setting('The Kubernetes version that templates see, such as "1.34.0".', z.string()),
  apiVersions: setting(
    'API versions that templates see besides the built-in ones, such as monitoring.coreos.com/v1.',
    texts(),
  ),
};

export const helmSection = z.strictObject({
  ...rendering,
  timeoutSeconds,
  charts: setting(
    'The same for single charts. Later entries win.',
    z.array(z.strictObject({ path: z.string(), ...rendering })),
  ),
});
