import { isLegacyCrd } from '../core/model/identity';
import type { Rule } from './subject';

const MESSAGE =
  'Kubernetes 1.22 dropped apiextensions.k8s.io/v1beta1, so only older clusters take this CRD. Its stored size is an estimate.';

export const removedApiVersion: Rule = ({ object: { value, origin } }) =>
  isLegacyCrd(value)
    ? [
        {
          code: 'removed-api-version',
          severity: 'info',
          message: MESSAGE,
          location: origin.locate(['apiVersion'])[0] ?? origin.headline,
        },
      ]
    : [];
