package v1

import metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

// +groupName=lenient.example.com

// +kubebuilder:validation:Optional

// Ticket is in a package whose fields are optional unless marked.
type Ticket struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata"`

	Seat string `json:"seat"`
	// +required
	Fare string `json:"fare"`
	// A root that holds itself.
	Return *Ticket `json:"return"`
}
