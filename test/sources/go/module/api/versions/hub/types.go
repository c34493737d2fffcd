// +groupName=versions.example.com
// +kubebuilder:skip
package hub

import metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

type Timetable struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	Route string `json:"route"`
}
