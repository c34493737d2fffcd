package berth

// Berth is where a ferry ties up.
// +structType=atomic
type Berth struct {
	// Quay names the quay.
	// +kubebuilder:default=north
	Quay string `json:"quay"`
	// +listType=set
	Ropes []string `json:"ropes,omitempty"`
	Side  Side     `json:"side,omitempty"`
}

// Side is port or starboard.
// +kubebuilder:validation:Enum=port;starboard
type Side string

// Mooring is another name for a berth, with its own text.
type Mooring = Berth
