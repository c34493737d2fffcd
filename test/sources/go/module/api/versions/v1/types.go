// +groupName=versions.example.com
package v1

import metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

// Timetable is stored in this version.
// +kubebuilder:storageversion
// +kubebuilder:resource:shortName=tt
type Timetable struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	Route string `json:"route"`
}

// +kubebuilder:printcolumn:name=Route,type=string,JSONPath=.route
type Policy struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	Route string `json:"route"`
}
