/** The status that the server writes into a new CRD. */
import { getString } from '../model/access';
import type { Plain } from '../model/plain';
import type { Mapping } from '../model/value';
import { TIMESTAMP } from './server-metadata';

const APPROVAL = 'api-approved.kubernetes.io';

function condition(type: string, status: 'True' | 'False', reason: string, message: string): Plain {
  return { type, status, lastTransitionTime: TIMESTAMP, reason, message };
}

/** Groups under k8s.io and kubernetes.io get a condition that quotes their approval. Without a valid one, they are refused. */
function approvalConditions(crd: Mapping): Plain[] {
  if (!/(^|\.)(k8s|kubernetes)\.io$/.test(getString(crd, 'spec', 'group') ?? '')) return [];
  const approval = getString(crd, 'metadata', 'annotations', APPROVAL) ?? '';
  const type = 'KubernetesAPIApprovalPolicyConformant';
  if (approval.startsWith('unapproved'))
    return [condition(type, 'False', 'UnapprovedAnnotation', `not approved: ${JSON.stringify(approval)}`)];
  return [condition(type, 'True', 'ApprovedAnnotation', `approved in ${approval}`)];
}

/** A placeholder such as `Cg==`, left for a tool to replace, keeps the CRD from being established until it is. */
function establishedCondition(crd: Mapping): Plain {
  const bundle = getString(crd, 'spec', 'conversion', 'webhook', 'clientConfig', 'caBundle');
  if (bundle && !Buffer.from(bundle, 'base64').includes('-----BEGIN CERTIFICATE-----'))
    return condition('Established', 'False', 'InvalidCABundle', 'The conversion webhook CABundle is invalid');
  return condition('Established', 'True', 'InitialNamesAccepted', 'the initial names have been accepted');
}

export function settledConditions(crd: Mapping): Plain[] {
  return [
    ...approvalConditions(crd),
    condition('NamesAccepted', 'True', 'NoConflicts', 'no conflicts found'),
    establishedCondition(crd),
  ];
}
