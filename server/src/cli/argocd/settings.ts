/** The flags that say which Argo CD a command speaks of. */
import { installationOf, type Installation } from '../../deployers/argocd/installation';
import { ARGOCD_SETTING, ARGOCD_VERSION, type ArgocdSettings } from '../../deployers/argocd/settings';
import { matchesObject, type Settings } from '../../settings/settings';
import { memoize } from '../../core/model/memoize';
import type { Value } from '../../core/model/value';
import { InputError } from '../../host/errors';
import type { Call, Flags } from '../command';

export const VERSION_FLAG: Flags = {
  'argocd-version': { value: 'VERSION', help: 'the release of Argo CD, such as 2.14 or 3.1' },
};

export function versionFlagOf(call: Call): ArgocdSettings {
  const version = call.text('argocd-version');
  if (version !== undefined && !ARGOCD_VERSION.test(version))
    throw new InputError(`--argocd-version takes a 2.x or 3.x release, such as 2.14, not "${version}".`);
  return version === undefined ? {} : { version };
}

/** The flags outrank `.kubefit.yaml`. */
export function installationsOf(call: Call): (settings: Settings) => Installation {
  const flags = versionFlagOf(call);
  return memoize((settings: Settings) => installationOf({ ...settings.get(ARGOCD_SETTING), ...flags }));
}

/** Whether `--object` lets an object through. */
export function isChosen(call: Call, object: Value): boolean {
  const pattern = call.text('object');
  return pattern === undefined || matchesObject(pattern, object);
}
