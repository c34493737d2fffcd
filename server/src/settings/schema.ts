/** The form of `.kubefit.yaml`. `schemas/kubefit.schema.json` is made from this. */
import * as z from 'zod/mini';
import { APPLY_MODES } from '../core/measure/limits';
import { argocdSection } from '../deployers/argocd/settings';
import { byteCount, setting, texts } from '../core/settings/fields';
import { fixSection } from '../fixes/settings';
import { goSection } from '../sources/go/settings';
import { helmSection } from '../sources/helm/settings';
import { kustomizeSection } from '../sources/kustomize/settings';

const mode = z.enum(APPLY_MODES);
const apply = setting(
  'How the objects reach the cluster. Give a list where users install them in several ways.',
  z.union([mode, z.array(mode).check(z.minLength(1))], {
    error: `must be one of ${APPLY_MODES.join(', ')}, or a list of them`,
  }),
);
const silence = setting('Diagnostic codes that are not reported, and do not fail a check.', texts());
const namespace = setting('The namespace of objects that name none. The default is "default".', z.string());
const go = setting('How controller-gen is run.', goSection);
const match = z.string().check(z.minLength(1, { error: 'must not be empty' }));
const shareError = { error: 'must be above 0 and at most 1, such as 0.9' };

export const configSchema = z.strictObject({
  version: setting(
    'The format of this file.',
    z.literal(1, { error: 'must be 1; a later format needs a later kubefit' }),
  ),
  apply,
  namespace,
  warnAt: setting(
    'The share of a limit from which kubefit warns. The default is 0.9.',
    z.number(shareError).check(z.gt(0, shareError), z.lte(1, shareError)),
  ),
  limits: setting(
    'Limits in bytes, for clusters that do not have the defaults.',
    z.strictObject({
      annotations: setting('All annotations of an object. The default is 262144.', byteCount()),
      request: setting('A request to the API server. The default is 3145728.', byteCount()),
      data: setting('The values of a ConfigMap or Secret. The default is 1048576.', byteCount()),
      etcd: setting('A request to etcd: its --max-request-bytes. The default is 1572864.', byteCount()),
    }),
  ),
  ignore: setting('Globs of files that are not measured, from the folder of this file.', texts()),
  silence,
  paths: setting(
    'Settings for the files that a glob matches. Later entries win.',
    z.array(z.strictObject({ match, apply, namespace, silence, go })),
  ),
  objects: setting(
    'Settings for the objects that KIND/NAME matches; * stands for any text. Later entries win.',
    z.array(
      z.strictObject({
        match,
        budget: setting('The most bytes it may use of the limit of its apply mode.', byteCount()),
        silence,
        fix: setting('What "kubefit fix" does to it.', fixSection),
      }),
    ),
  ),
  go,
  helm: setting('How charts are rendered.', helmSection),
  kustomize: setting('How kustomizations are built.', kustomizeSection),
  argocd: setting('The Argo CD installation that forecasts are for.', argocdSection),
});

export type Config = z.infer<typeof configSchema>;
export type ObjectSettings = NonNullable<Config['objects']>[number];
