/** The status that the server writes into a new CRD. */
import { getMapping, getString } from '../model/access';
import { EMPTY_MAPPING } from '../model/build';
import { memoize } from '../model/memoize';
import { fromPlain } from '../model/plain';
import type { Mapping, Value } from '../model/value';
import { TIMESTAMP } from './server-metadata';

const APPROVAL = 'api-approved.kubernetes.io';

function condition(type: string, status: 'True' | 'False', reason: string, message: string): Value {
  return fromPlain({ type, status, lastTransitionTime: TIMESTAMP, reason, message });
}

const NAMES_ACCEPTED = condition('NamesAccepted', 'True', 'NoConflicts', 'no conflicts found');
const ESTABLISHED = condition('Established', 'True', 'InitialNamesAccepted', 'the initial names have been accepted');

const approvalCondition = memoize((metadata: Mapping): Value => {
  const approval = getString(metadata, 'annotations', APPROVAL) ?? '';
  const type = 'KubernetesAPIApprovalPolicyConformant';
  return approval.startsWith('unapproved')
    ? condition(type, 'False', 'UnapprovedAnnotation', `not approved: ${JSON.stringify(approval)}`)
    : condition(type, 'True', 'ApprovedAnnotation', `approved in ${approval}`);
});

/** Groups under k8s.io and kubernetes.io get a condition that quotes their approval. Without a valid one, they are refused. */
function approvalConditions(crd: Mapping): Value[] {
  const isProtected = /(^|\.)(k8s|kubernetes)\.io$/.test(getString(crd, 'spec', 'group') ?? '');
  return isProtected ? [approvalCondition(getMapping(crd, 'metadata') ?? EMPTY_MAPPING)] : [];
}

/** A placeholder such as `Cg==`, left for a tool to replace, keeps the CRD from being established until it is. */
function establishedCondition(crd: Mapping): Value {
  const bundle = getString(crd, 'spec', 'conversion', 'webhook', 'clientConfig', 'caBundle');
  if (bundle && !Buffer.from(bundle, 'base64').includes('-----BEGIN CERTIFICATE-----'))
    return condition('Established', 'False', 'InvalidCABundle', 'The conversion webhook CABundle is invalid');
  return ESTABLISHED;
}

export function settledConditions(crd: Mapping): Value[] {
  return [...approvalConditions(crd), NAMES_ACCEPTED, establishedCondition(crd)];
}
