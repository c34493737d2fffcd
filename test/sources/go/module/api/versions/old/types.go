// +groupName=versions.example.com
// +versionName=v1alpha1
package old

import metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

// +kubebuilder:unservedversion
// +kubebuilder:deprecatedversion
type Timetable struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	Route string `json:"route"`
}
