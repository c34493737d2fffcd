// +groupName=workloads.example.com
package v1

import (
	appsv1 "k8s.io/api/apps/v1"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// Fleet embeds the heaviest of Kubernetes' own types.
// +kubebuilder:object:root=true
// +kubebuilder:subresource:status
type Fleet struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	Spec   FleetSpec   `json:"spec,omitempty"`
	Status FleetStatus `json:"status,omitempty"`
}

type FleetSpec struct {
	// Template is what each ferry runs.
	Template corev1.PodTemplateSpec            `json:"template"`
	Refit    *batchv1.JobSpec                  `json:"refit,omitempty"`
	Depots   map[string]appsv1.StatefulSetSpec `json:"depots,omitempty"`
	Holds    []corev1.PersistentVolumeClaim    `json:"holds,omitempty"`
	Service  corev1.ServiceSpec                `json:"service,omitempty"`
}

type FleetStatus struct {
	// +listType=map
	// +listMapKey=type
	Conditions []metav1.Condition `json:"conditions,omitempty"`
}

// FleetList has no ObjectMeta, and so is no kind.
// +kubebuilder:object:root=true
type FleetList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`
	Items           []Fleet `json:"items"`
}
