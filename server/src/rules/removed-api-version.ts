import { isLegacyCrd } from '../core/model/identity';
import type { Code } from './code';
import { finding, type Finding } from './finding';
import type { Rule, Subject } from './subject';

export const REMOVED_API_VERSION: Code = {
  name: 'removed-api-version',
  type: 'advice',
  severity: 'info',
  summary: 'A v1beta1 CRD',
  canBeSilenced: true,
};

const MESSAGE =
  'Kubernetes 1.22 dropped apiextensions.k8s.io/v1beta1, so only older clusters take this CRD. Its stored size is an estimate.';

function check({ object: { value, origin } }: Subject): Finding[] {
  return isLegacyCrd(value)
    ? [
        finding(REMOVED_API_VERSION, {
          message: MESSAGE,
          location: origin.locate(['apiVersion'])[0] ?? origin.headline,
        }),
      ]
    : [];
}

export const removedApiVersion: Rule = { codes: [REMOVED_API_VERSION], check };
