/**
 * The field names of the Kubernetes types that CRDs embed. Only a type that an author is likely to use directly needs
 * a row: all that lies inside one is Kubernetes' too. The first match wins.
 */
export interface Shape {
  readonly name: string;
  /** Where `kubectl explain` documents it. */
  readonly explain: string;
  /** Before the bar, the fields that it has in every release; after it, the others. */
  readonly fields: string;
  /** A field, and a few early words of its description, in any case, that tell the type from an author's look-alike. */
  readonly cue: readonly [string, RegExp];
  /** Large, and with fields so particular that they identify it without the cue. */
  readonly isMajor: boolean;
}

const major = (name: string, explain: string, fields: string, ...cue: [string, RegExp]): Shape => ({
  name,
  explain,
  fields,
  cue,
  isMajor: true,
});
const minor = (name: string, explain: string, fields: string, ...cue: [string, RegExp]): Shape => ({
  name,
  explain,
  fields,
  cue,
  isMajor: false,
});

const CONTAINER = `image env volumeMounts terminationMessagePath stdinOnce | name command args workingDir ports envFrom resources resizePolicy restartPolicy
  restartPolicyRules volumeDevices livenessProbe readinessProbe startupProbe lifecycle terminationMessagePolicy imagePullPolicy securityContext stdin tty`;
const DISKS = `gcePersistentDisk nfs iscsi glusterfs rbd flexVolume cinder cephfs flocker fc azureFile vsphereVolume quobyte azureDisk photonPersistentDisk
  portworxVolume scaleIO storageos csi`;
const POD_SPEC = `containers initContainers volumes restartPolicy dnsPolicy hostPID | ephemeralContainers terminationGracePeriodSeconds activeDeadlineSeconds
  nodeSelector serviceAccountName serviceAccount automountServiceAccountToken nodeName hostNetwork hostIPC shareProcessNamespace securityContext imagePullSecrets
  hostname subdomain affinity schedulerName tolerations hostAliases priorityClassName priority dnsConfig readinessGates runtimeClassName enableServiceLinks
  preemptionPolicy overhead topologySpreadConstraints setHostnameAsFQDN os hostUsers schedulingGates resourceClaims resources hostnameOverride workloadRef
  schedulingGroup evictionResponders`;
const JOB_SPEC = `template backoffLimit completions parallelism manualSelector | activeDeadlineSeconds podFailurePolicy successPolicy backoffLimitPerIndex
  maxFailedIndexes selector ttlSecondsAfterFinished completionMode suspend podReplacementPolicy managedBy scheduling`;
const SERVICE_SPEC = `clusterIP externalName sessionAffinity publishNotReadyAddresses | ports selector clusterIPs type externalIPs loadBalancerIP
  loadBalancerSourceRanges externalTrafficPolicy healthCheckNodePort sessionAffinityConfig topologyKeys ipFamily ipFamilies ipFamilyPolicy
  allocateLoadBalancerNodePorts loadBalancerClass internalTrafficPolicy trafficDistribution`;
const POD_STATUS = `containerStatuses qosClass podIP hostIP | observedGeneration phase conditions message reason nominatedNodeName hostIPs podIPs startTime
  initContainerStatuses ephemeralContainerStatuses resize resourceClaimStatuses extendedResourceClaimStatus allocatedResources resources`;
const SECURITY = 'seLinuxOptions windowsOptions runAsGroup runAsNonRoot seccompProfile appArmorProfile';
const ROLLOUT = 'replicas selector minReadySeconds';
const REFERENT = /name of the referent/;

const CONTAINERS = 'pod.spec.containers';
const VOLUMES = 'pod.spec.volumes';
const POLICY = 'validatingadmissionpolicy.spec';
const NODE_TERMS = 'persistentvolume.spec.nodeAffinity.required';

export const SHAPES: readonly Shape[] = [
  major('PodSpec', 'pod.spec', POD_SPEC, 'containers', /belonging to the pod/),
  major(
    'EphemeralContainer',
    'pod.spec.ephemeralContainers',
    `targetContainerName ${CONTAINER}`,
    'name',
    /^Name of the ephemeral/,
  ),
  major('Container', CONTAINERS, CONTAINER, 'name', /^Name of the container/),
  major(
    'Volume',
    VOLUMES,
    `emptyDir hostPath configMap secret awsElasticBlockStore | name gitRepo persistentVolumeClaim downwardAPI projected ephemeral image ${DISKS}`,
    'emptyDir',
    /temporary directory/,
  ),
  major(
    'Affinity',
    'pod.spec.affinity',
    'nodeAffinity podAffinity podAntiAffinity |',
    'nodeAffinity',
    /^Describes node affinity/,
  ),
  major('JobSpec', 'job.spec', JOB_SPEC, 'manualSelector', /controls generation/),
  major(
    'StatefulSetSpec',
    'statefulset.spec',
    `template serviceName volumeClaimTemplates podManagementPolicy revisionHistoryLimit | ${ROLLOUT} updateStrategy persistentVolumeClaimRetentionPolicy ordinals`,
    'serviceName',
    /service that governs/,
  ),
  major(
    'DeploymentSpec',
    'deployment.spec',
    `template strategy paused progressDeadlineSeconds revisionHistoryLimit | ${ROLLOUT}`,
    'paused',
    /the deployment is paused/,
  ),
  major(
    'PersistentVolumeSpec',
    'persistentvolume.spec',
    `claimRef persistentVolumeReclaimPolicy awsElasticBlockStore | capacity accessModes storageClassName mountOptions volumeMode nodeAffinity volumeAttributesClassName hostPath local ${DISKS}`,
    'claimRef',
    /bi-directional/,
  ),
  major(
    'PersistentVolumeClaimSpec',
    'persistentvolumeclaim.spec',
    'accessModes storageClassName volumeMode volumeName | selector resources dataSource dataSourceRef volumeAttributesClassName',
    'volumeName',
    /binding reference/,
  ),
  major('ServiceSpec', 'service.spec', SERVICE_SPEC, 'clusterIP', /IP address of the service/),
  major('PodStatus', 'pod.status', POD_STATUS, 'qosClass', /Quality of Service/),
  major(
    'Probe',
    `${CONTAINERS}.livenessProbe`,
    'exec httpGet tcpSocket failureThreshold | grpc initialDelaySeconds timeoutSeconds periodSeconds successThreshold terminationGracePeriodSeconds',
    'failureThreshold',
    /^Minimum consecutive/,
  ),
  major(
    'PodSecurityContext',
    'pod.spec.securityContext',
    `fsGroup supplementalGroups sysctls runAsUser | ${SECURITY} supplementalGroupsPolicy fsGroupChangePolicy seLinuxChangePolicy`,
    'fsGroup',
    /special supplemental group/,
  ),
  major(
    'SecurityContext',
    `${CONTAINERS}.securityContext`,
    `capabilities privileged readOnlyRootFilesystem runAsUser | ${SECURITY} allowPrivilegeEscalation procMount`,
    'privileged',
    /^Run container in/,
  ),
  major(
    'TopologySpreadConstraint',
    'pod.spec.topologySpreadConstraints',
    'maxSkew topologyKey whenUnsatisfiable | labelSelector minDomains nodeAffinityPolicy nodeTaintsPolicy matchLabelKeys',
    'maxSkew',
    /describes the degree/,
  ),

  minor(
    'DaemonSetSpec',
    'daemonset.spec',
    'template updateStrategy selector | minReadySeconds revisionHistoryLimit',
    'updateStrategy',
    /existing DaemonSet pods/,
  ),
  minor('DeploymentStrategy', 'deployment.spec.strategy', 'rollingUpdate type |', 'type', /^Type of deployment\./),
  minor(
    'StatefulSetUpdateStrategy',
    'statefulset.spec.updateStrategy',
    'rollingUpdate type |',
    'type',
    /StatefulSetUpdateStrategy/,
  ),
  minor(
    'DaemonSetUpdateStrategy',
    'daemonset.spec.updateStrategy',
    'rollingUpdate type |',
    'type',
    /^Type of daemon set/,
  ),
  minor(
    'StatefulSetPersistentVolumeClaimRetentionPolicy',
    'statefulset.spec.persistentVolumeClaimRetentionPolicy',
    'whenDeleted whenScaled |',
    'whenDeleted',
    /what happens to PVCs/,
  ),
  minor('PodFailurePolicy', 'job.spec.podFailurePolicy', 'rules |', 'rules', /^A list of pod failure/),
  minor(
    'JobStatus',
    'job.status',
    'completionTime succeeded failed active | conditions startTime terminating completedIndexes failedIndexes uncountedTerminatedPods ready',
    'succeeded',
    /pods which reached phase/,
  ),
  minor(
    'Affinity rules',
    'pod.spec.affinity',
    'preferredDuringSchedulingIgnoredDuringExecution requiredDuringSchedulingIgnoredDuringExecution |',
    'preferredDuringSchedulingIgnoredDuringExecution',
    /^The scheduler will prefer/,
  ),
  minor('NodeSelector', NODE_TERMS, 'nodeSelectorTerms |', 'nodeSelectorTerms', /^Required\./),
  minor(
    'NodeSelectorTerm',
    `${NODE_TERMS}.nodeSelectorTerms`,
    'matchExpressions matchFields |',
    'matchFields',
    /by node's fields/,
  ),
  minor(
    'NodeSelectorRequirement',
    `${NODE_TERMS}.nodeSelectorTerms.matchFields`,
    'key operator values |',
    'key',
    /^The label key that/,
  ),
  minor(
    'LabelSelector',
    'deployment.spec.selector',
    'matchExpressions matchLabels |',
    'matchLabels',
    /^matchLabels is a map/,
  ),
  minor(
    'LabelSelectorRequirement',
    'deployment.spec.selector.matchExpressions',
    'key operator values |',
    'key',
    /^key is the label key/,
  ),
  minor(
    'Toleration',
    'pod.spec.tolerations',
    'tolerationSeconds effect key operator | value',
    'effect',
    /taint effect to match/,
  ),
  minor('Taint', 'node.spec.taints', 'timeAdded effect key | value', 'timeAdded', /^TimeAdded represents/),
  minor('HostAlias', 'pod.spec.hostAliases', 'hostnames ip |', 'ip', /^IP address of the host file/),
  minor('PodDNSConfig', 'pod.spec.dnsConfig', 'nameservers searches options |', 'nameservers', /^A list of DNS name/),
  minor(
    'PodResourceClaim',
    'pod.spec.resourceClaims',
    'resourceClaimTemplateName name | resourceClaimName',
    'name',
    /uniquely identifies this resource claim/,
  ),
  minor(
    'SeccompProfile',
    'pod.spec.securityContext.seccompProfile',
    'localhostProfile type |',
    'type',
    /kind of seccomp/,
  ),
  minor('Lifecycle', `${CONTAINERS}.lifecycle`, 'postStart preStop | stopSignal', 'postStart', /is called immediately/),
  minor(
    'HTTPGetAction',
    `${CONTAINERS}.livenessProbe.httpGet`,
    'httpHeaders port scheme | host path',
    'port',
    /^Name or number of the port/,
  ),
  minor(
    'ContainerPort',
    `${CONTAINERS}.ports`,
    'containerPort hostIP hostPort | name protocol',
    'hostIP',
    /^What host IP/,
  ),
  minor(
    'ResourceRequirements',
    `${CONTAINERS}.resources`,
    'limits requests | claims',
    'limits',
    /^Limits describes the max/,
  ),
  minor('EnvVar', `${CONTAINERS}.env`, 'valueFrom name value |', 'valueFrom', /^Source for the environment/),
  minor(
    'EnvVarSource',
    `${CONTAINERS}.env.valueFrom`,
    'resourceFieldRef fieldRef secretKeyRef configMapKeyRef | fileKeyRef',
    'fieldRef',
    /^Selects a field of/,
  ),
  minor(
    'EnvFromSource',
    `${CONTAINERS}.envFrom`,
    'configMapRef secretRef prefix |',
    'configMapRef',
    /^The ConfigMap to select/,
  ),
  minor(
    'SecretKeySelector',
    `${CONTAINERS}.env.valueFrom.secretKeyRef`,
    'optional key name |',
    'optional',
    /whether the Secret or it/,
  ),
  minor(
    'ConfigMapKeySelector',
    `${CONTAINERS}.env.valueFrom.configMapKeyRef`,
    'optional key name |',
    'optional',
    /whether the ConfigMap or it/,
  ),
  minor(
    'ObjectFieldSelector',
    `${CONTAINERS}.env.valueFrom.fieldRef`,
    'fieldPath apiVersion |',
    'fieldPath',
    /^Path of the field to select/,
  ),
  minor(
    'VolumeMount',
    `${CONTAINERS}.volumeMounts`,
    'mountPath name | readOnly recursiveReadOnly subPath mountPropagation subPathExpr bindMountOptions',
    'name',
    /^This must match the Name/,
  ),
  minor('VolumeDevice', `${CONTAINERS}.volumeDevices`, 'devicePath name |', 'devicePath', /^devicePath is the path/),
  minor('EmptyDirVolumeSource', `${VOLUMES}.emptyDir`, 'medium sizeLimit |', 'medium', /type of storage medium/),
  minor(
    'EphemeralVolumeSource',
    `${VOLUMES}.ephemeral`,
    'volumeClaimTemplate | readOnly',
    'volumeClaimTemplate',
    /stand-alone PVC/,
  ),
  minor('HostPathVolumeSource', `${VOLUMES}.hostPath`, 'path type |', 'path', /^Path of the directory on the host/),
  minor('ConfigMapVolumeSource', `${VOLUMES}.configMap`, 'defaultMode items name optional |', 'name', REFERENT),
  minor(
    'SecretVolumeSource',
    `${VOLUMES}.secret`,
    'defaultMode items secretName optional |',
    'secretName',
    /in the pod's namespace/,
  ),
  minor(
    'ProjectedVolumeSource',
    `${VOLUMES}.projected`,
    'defaultMode sources |',
    'sources',
    /list of volume projections/,
  ),
  minor(
    'VolumeProjection',
    `${VOLUMES}.projected.sources`,
    'serviceAccountToken downwardAPI configMap secret | clusterTrustBundle podCertificate',
    'secret',
    /data to project/,
  ),
  minor('KeyToPath', `${VOLUMES}.secret.items`, 'mode key path |', 'key', /key to project/),
  minor(
    'CSIVolumeSource',
    `${VOLUMES}.csi`,
    'driver nodePublishSecretRef volumeAttributes | fsType readOnly',
    'driver',
    /name of the CSI driver/,
  ),
  minor('NFSVolumeSource', `${VOLUMES}.nfs`, 'server path readOnly |', 'path', /exported by the NFS/),
  minor(
    'PersistentVolumeClaimVolumeSource',
    `${VOLUMES}.persistentVolumeClaim`,
    'claimName readOnly |',
    'readOnly',
    /force the ReadOnly/,
  ),
  minor(
    'PersistentVolumeClaimStatus',
    'persistentvolumeclaim.status',
    'accessModes capacity phase | conditions allocatedResources resizeStatus allocatedResourceStatuses currentVolumeAttributesClassName modifyVolumeStatus healthStatus',
    'phase',
    /phase of PersistentVolumeClaim/,
  ),
  minor(
    'ContainerStatus',
    'pod.status.containerStatuses',
    'restartCount lastState imageID | name state ready image containerID started allocatedResources resources volumeMounts user allocatedResourcesStatus stopSignal',
    'restartCount',
    /times the container has/,
  ),
  minor(
    'ContainerState',
    'pod.status.containerStatuses.state',
    'terminated running waiting |',
    'running',
    /^Details about a running/,
  ),
  minor(
    'ServicePort',
    'service.spec.ports',
    'nodePort targetPort port | name protocol appProtocol',
    'nodePort',
    /^The port on each node/,
  ),
  minor('LoadBalancerStatus', 'service.status.loadBalancer', 'ingress |', 'ingress', /list containing ingress points/),
  minor(
    'IngressSpec',
    'ingress.spec',
    'rules tls | defaultBackend backend ingressClassName',
    'rules',
    /list of host rules/,
  ),
  minor('IngressTLS', 'ingress.spec.tls', 'hosts secretName |', 'hosts', /hosts included in the TLS/),
  minor(
    'NetworkPolicySpec',
    'networkpolicy.spec',
    'policyTypes podSelector | ingress egress',
    'policyTypes',
    /list of rule types/,
  ),
  minor(
    'NetworkPolicyPeer',
    'networkpolicy.spec.ingress.from',
    'ipBlock namespaceSelector podSelector |',
    'ipBlock',
    /on a particular IPBlock/,
  ),
  minor(
    'NetworkPolicyPort',
    'networkpolicy.spec.ingress.ports',
    'port protocol | endPort',
    'protocol',
    /which traffic must match/,
  ),
  minor(
    'PodDisruptionBudgetSpec',
    'poddisruptionbudget.spec',
    'maxUnavailable minAvailable selector | unhealthyPodEvictionPolicy',
    'minAvailable',
    /^An eviction is allowed/,
  ),
  minor(
    'MetricSpec',
    'horizontalpodautoscaler.spec.metrics',
    'pods resource type | object external containerResource',
    'type',
    /type of metric source/,
  ),
  minor(
    'HorizontalPodAutoscalerBehavior',
    'horizontalpodautoscaler.spec.behavior',
    'scaleDown scaleUp |',
    'scaleUp',
    /^scaleUp is scaling policy/,
  ),
  minor(
    'MatchResources',
    `${POLICY}.matchConstraints`,
    'excludeResourceRules resourceRules matchPolicy | namespaceSelector objectSelector',
    'matchPolicy',
    /^matchPolicy defines how/,
  ),
  minor(
    'NamedRuleWithOperations',
    `${POLICY}.matchConstraints.resourceRules`,
    'apiGroups apiVersions operations resources | resourceNames scope',
    'operations',
    /the admission hook cares/,
  ),
  minor('MatchCondition', `${POLICY}.matchConditions`, 'expression name |', 'name', /identifier for this match/),
  minor(
    'Validation',
    `${POLICY}.validations`,
    'messageExpression expression message reason |',
    'messageExpression',
    /^messageExpression declares/,
  ),
  minor('AuditAnnotation', `${POLICY}.auditAnnotations`, 'valueExpression key |', 'key', /the audit annotation key/),
  minor('Variable', `${POLICY}.variables`, 'expression name |', 'expression', /as the value of the variable/),
  minor(
    'ParamRef',
    'validatingadmissionpolicybinding.spec.paramRef',
    'parameterNotFoundAction name namespace selector |',
    'parameterNotFoundAction',
    /behavior of the binding/,
  ),
  minor(
    'PolicyRule',
    'role.rules',
    'verbs apiGroups | resources resourceNames nonResourceURLs',
    'verbs',
    /^Verbs is a list of Verbs/,
  ),
  minor('Subject', 'rolebinding.subjects', 'apiGroup kind name namespace |', 'apiGroup', /referenced subject/),
  minor(
    'Condition',
    'poddisruptionbudget.status.conditions',
    'lastTransitionTime observedGeneration reason status type | message',
    'reason',
    /^reason contains a programmatic/,
  ),
  minor(
    'ObjectMeta',
    'pod.metadata',
    'generateName resourceVersion ownerReferences uid | name namespace labels annotations finalizers generation selfLink clusterName managedFields creationTimestamp deletionTimestamp deletionGracePeriodSeconds',
    'uid',
    /unique in time and space/,
  ),
  minor(
    'OwnerReference',
    'pod.metadata.ownerReferences',
    'blockOwnerDeletion controller uid name | apiVersion kind',
    'name',
    REFERENT,
  ),
  minor(
    'ObjectReference',
    'cronjob.status.active',
    'fieldPath resourceVersion uid name | apiVersion kind namespace',
    'name',
    REFERENT,
  ),
  minor(
    'TypedLocalObjectReference',
    'persistentvolumeclaim.spec.dataSource',
    'apiGroup kind name |',
    'apiGroup',
    /^APIGroup is the group for/,
  ),
  minor(
    'SecretReference',
    'persistentvolume.spec.csi.nodeStageSecretRef',
    'namespace name |',
    'name',
    /is unique within a namespace to/,
  ),
  minor(
    'LocalObjectReference',
    'pod.spec.imagePullSecrets',
    'name |',
    'name',
    /^Name of the referent\.\s+(?:More info|This field is eff)/,
  ),
];
