/** Kubernetes types that CRDs embed, recognised by their field names, so that it works whatever generated the file. */
import { child, getMapping } from './access';
import { memoize } from './memoize';
import { elementOf } from './schema';
import type { Mapping } from './value';

export interface KnownType {
  readonly name: string;
  /** Where `kubectl explain` documents it. */
  readonly explain: string;
}

interface Shape extends KnownType {
  /** Fields that it has had in every release. */
  readonly fields: readonly string[];
}

function shape(name: string, explain: string, fields: string): Shape {
  return { name, explain, fields: fields.split(' ') };
}

/** The first match wins. */
const SHAPES: readonly Shape[] = [
  shape('PodSpec', 'pod.spec', 'containers initContainers volumes restartPolicy dnsPolicy hostPID'),
  shape('EphemeralContainer', 'pod.spec.ephemeralContainers', 'targetContainerName image terminationMessagePath stdinOnce'),
  shape('Container', 'pod.spec.containers', 'image env volumeMounts terminationMessagePath stdinOnce'),
  shape('Volume', 'pod.spec.volumes', 'emptyDir hostPath configMap secret awsElasticBlockStore'),
  shape('Affinity', 'pod.spec.affinity', 'nodeAffinity podAffinity podAntiAffinity'),
  shape('JobSpec', 'job.spec', 'template backoffLimit completions parallelism manualSelector'),
  shape('StatefulSetSpec', 'statefulset.spec', 'template serviceName volumeClaimTemplates podManagementPolicy revisionHistoryLimit'),
  shape('DeploymentSpec', 'deployment.spec', 'template strategy paused progressDeadlineSeconds revisionHistoryLimit'),
  shape('PersistentVolumeClaimSpec', 'persistentvolumeclaim.spec', 'accessModes storageClassName volumeMode volumeName'),
  shape('ServiceSpec', 'service.spec', 'clusterIP externalName sessionAffinity publishNotReadyAddresses'),
  shape('Probe', 'pod.spec.containers.livenessProbe', 'exec httpGet tcpSocket failureThreshold'),
  shape('PodSecurityContext', 'pod.spec.securityContext', 'fsGroup supplementalGroups sysctls runAsUser'),
  shape('SecurityContext', 'pod.spec.containers.securityContext', 'capabilities privileged readOnlyRootFilesystem runAsUser'),
  shape('TopologySpreadConstraint', 'pod.spec.topologySpreadConstraints', 'maxSkew topologyKey whenUnsatisfiable'),
];

/** Types that are only `metadata` and a `spec` of another known type. */
const WRAPPERS: Readonly<Record<string, KnownType>> = {
  PodSpec: { name: 'PodTemplateSpec', explain: 'podtemplate.template' },
  JobSpec: { name: 'JobTemplateSpec', explain: 'cronjob.spec.jobTemplate' },
  PersistentVolumeClaimSpec: { name: 'PersistentVolumeClaim', explain: 'persistentvolumeclaim' },
};
const WRAPPER_FIELDS = new Set(['apiVersion', 'kind', 'metadata', 'spec', 'status']);

/** The type of this schema, or of the elements of this list or map. */
export const knownTypeOf = memoize((schema: Mapping): KnownType | undefined => {
  const properties = getMapping(elementOf(schema).schema, 'properties');
  if (!properties) return undefined;
  const spec = getMapping(properties, 'spec');
  if (spec && properties.keys.every((key) => WRAPPER_FIELDS.has(key))) return WRAPPERS[knownTypeOf(spec)?.name ?? ''];
  return SHAPES.find(({ fields }) => fields.every((field) => child(properties, field)));
});
