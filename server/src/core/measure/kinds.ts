/** What the size of an object depends on beyond its own text: facts about its kind. */
import { getString } from '../model/access';
import { isBuiltInGroup } from '../model/api-groups';
import type { Identity } from '../model/identity';
import type { Path } from '../model/path';
import type { Mapping } from '../model/value';

const words = (list: string): ReadonlySet<string> => new Set(list.split(/\s+/));

const CLUSTER_SCOPED =
  words(`APIService CertificateSigningRequest ClusterRole ClusterRoleBinding ClusterTrustBundle ComponentStatus
  CSIDriver CSINode CustomResourceDefinition DeviceClass DeviceTaintRule FlowSchema IngressClass IPAddress MutatingAdmissionPolicy
  MutatingAdmissionPolicyBinding MutatingWebhookConfiguration Namespace Node PersistentVolume PodSecurityPolicy PriorityClass
  PriorityLevelConfiguration ResourceSlice RuntimeClass SelfSubjectAccessReview SelfSubjectReview SelfSubjectRulesReview
  ServiceCIDR StorageClass StorageVersion StorageVersionMigration SubjectAccessReview TokenReview ValidatingAdmissionPolicy
  ValidatingAdmissionPolicyBinding ValidatingWebhookConfiguration VolumeAttachment VolumeAttributesClass`);

const WORKLOADS = words('DaemonSet Deployment Job ReplicaSet ReplicationController StatefulSet');

export function isBuiltIn({ group }: Identity): boolean {
  return isBuiltInGroup(group);
}

/** Undefined for a custom resource whose CRD is not at hand. */
export function isNamespaced(identity: Identity, definition: Mapping | undefined): boolean | undefined {
  if (isBuiltIn(identity)) return !CLUSTER_SCOPED.has(identity.kind);
  return definition && getString(definition, 'spec', 'scope') !== 'Cluster';
}

export function holdsData({ group, kind }: Identity): boolean {
  return group === '' && (kind === 'ConfigMap' || kind === 'Secret');
}

export function podTemplatePath(identity: Identity): Path | undefined {
  if (!isBuiltIn(identity)) return undefined;
  if (identity.kind === 'CronJob') return ['spec', 'jobTemplate', 'spec', 'template'];
  if (identity.kind === 'PodTemplate') return ['template'];
  return WORKLOADS.has(identity.kind) ? ['spec', 'template'] : undefined;
}
