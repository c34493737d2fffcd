package v1

import metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

type Marshalers struct {
	Marked   Marked   `json:"marked"`
	Unmarked Unmarked `json:"unmarked"`
	Text     Text     `json:"text"`
	Promoted Promoted `json:"promoted"`
	Stamp    Stamp    `json:"stamp"`
	Near     Near     `json:"near"`
	Timeout  Timeout  `json:"timeout"`
}

// Marked writes its own JSON, and loses this text.
// +kubebuilder:validation:Type=string
// +kubebuilder:validation:Format=uri
type Marked struct {
	Inner string `json:"inner"`
}

func (m *Marked) MarshalJSON() (data []byte, err error) {
	for range 3 {
		type Marked struct{}
	}
	return []byte(`"}"`), nil
}

// Unmarked is read field by field.
type Unmarked struct {
	Inner string `json:"inner"`
}

func (Unmarked) MarshalJSON() ([]byte, error) { return nil, nil }

// Text is a string.
type Text struct {
	Inner string `json:"inner"`
}

func (Text) MarshalText() ([]byte, error) { return nil, nil }

type Promoted struct {
	*Text `json:"text"`
}

// +kubebuilder:validation:Type=string
type Stamp struct {
	metav1.Time `json:",inline"`
}

// Near has a method of the right name and the wrong signature.
type Near struct {
	Inner string `json:"inner"`
}

func (Near) MarshalText() string { return "" }

// Timeout has no method, and still loses this text.
// +kubebuilder:validation:Type=string
type Timeout metav1.Duration

type Pair[T any] struct{ A, B T }
