// +groupName=recent.example.com
package v1

import metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

// Signal has the markers that came after v0.16. Earlier releases ignore them.
// +kubebuilder:title=Signal
// +kubebuilder:externalDocs:url="https://example.com/signals"
type Signal struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	// +kubebuilder:title="The flags"
	// +kubebuilder:externalDocs:url="https://example.com/flags",description="More"
	Flags  Flags  `json:"flags"`
	Lights Lights `json:"lights"`
	// +k8s:required
	Horns Horns `json:"horns,omitempty"`
}

// +kubebuilder:validation:ExactlyOneOf=red;green
// +kubebuilder:validation:AtLeastOneOf={red,colour}
// +kubebuilder:validation:XValidation:rule="true"
type Flags struct {
	// +k8s:immutable
	Red *bool `json:"red,omitempty"`
	// +k8s:optional
	Green *bool `json:"green,omitempty"`
	// +k8s:immutable
	// +k8s:required
	Name   string `json:"name,omitempty"`
	Colour Colour `json:"colour,omitempty"`
}

// +kubebuilder:validation:AtMostOneOf=count;list
type Lights struct {
	// +k8s:minimum=1 # never dark
	// +k8s:maximum=9
	Count int32 `json:"count,omitempty"`
	// +k8s:maxItems=3
	// +k8s:listType=map
	// +k8s:listMapKey=name
	List []Flags `json:"list,omitempty"`
}

type Horns []string

// +k8s:enum
type Colour string

const (
	White   Colour = "white"
	Amber   Colour = `amber`
	Cast           = Colour("cast")
	Untyped        = "untyped"
)
