package v1

import (
	"example.com/harbour/shared/berth"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/intstr"
)

// +groupName=markers.example.com
// +kubebuilder:resource:path=crossings,singular=trip,shortName=cx;cross,categories={all,sea},scope=Cluster
// +kubebuilder:subresource:status
// +kubebuilder:subresource:scale:specpath=.spec.count,statuspath=.status.count,selectorpath=.status.selector
// +kubebuilder:printcolumn:name="Age",type=date,JSONPath=`.metadata.creationTimestamp`
// +kubebuilder:printcolumn:name=Ready,type=string,JSONPath=".status.conditions[?(@.type==\"Ready\")].status",description="",priority=1,format=byte
// +kubebuilder:selectablefield:JSONPath=.spec.quay
// +kubebuilder:metadata:annotations="example.com/link=https://example.com/?a=b";"b=c",labels="tier=sea"

// Voyage has every marker that v0.16 knows.
type Voyage struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	Validation Validation `json:"validation"`
	Values     Values     `json:"values"`
	Presence   Presence   `json:"presence"`
	Topology   Topology   `json:"topology"`
	Conflicts  Conflicts  `json:"conflicts"`
}

// +kubebuilder:validation:MinProperties=1
// +kubebuilder:validation:XValidation:rule="self.count < 9",message="too many",reason=FieldValueForbidden,fieldPath=".count"
// +kubebuilder:validation:XValidation:rule=`self.text != "\n"`,messageExpression="'bad ' + self.text"
type Validation struct {
	// +kubebuilder:validation:Minimum=-3
	// +kubebuilder:validation:Maximum:=9223372036854775807
	// +kubebuilder:validation:MultipleOf=2
	// +kubebuilder:validation:ExclusiveMinimum=true
	// +kubebuilder:validation:ExclusiveMaximum=false
	Count int64 `json:"count"`
	// +kubebuilder:validation:Minimum=0
	// +kubebuilder:validation:Maximum=1.5e3
	// +kubebuilder:validation:MultipleOf=.25
	Ratio float32 `json:"ratio"`
	// +kubebuilder:validation:MinLength=0
	// +kubebuilder:validation:Pattern=^[a-z]+\.(b|c) d$
	// +kubebuilder:validation:Format=hostname
	Text string `json:"text"`
	// +kubebuilder:validation:Enum=a;"b;c";1;-2.5;true;x y;"";"\u00e9\x41"
	Mixed string `json:"mixed"`
	//+kubebuilder:validation:Enum={1, 2}
	Braced int `json:"braced"`
	// +kubebuilder:validation:MinItems=1
	// +kubebuilder:validation:UniqueItems=true
	// +kubebuilder:validation:items:MaxLength=5
	// +kubebuilder:validation:items:Pattern=`^\d{1,3}$`
	// +kubebuilder:validation:items:XValidation:rule="self != 'x'"
	List []string `json:"list"`
	// +kubebuilder:validation:items:Type=string
	// +kubebuilder:validation:items:MinLength=1
	Sides []berth.Side `json:"sides"`
	// +kubebuilder:validation:MaxProperties=4
	Map map[string]string `json:"map"`
	// +kubebuilder:validation:Pattern="^[0-9]+%$"
	// +kubebuilder:validation:XIntOrString
	Share intstr.IntOrString `json:"share"`
	// +kubebuilder:validation:EmbeddedResource
	// +kubebuilder:pruning:PreserveUnknownFields
	// +nullable
	Raw runtime.RawExtension `json:"raw"`
	// Loose keeps its text.
	// +kubebuilder:validation:Schemaless
	// +kubebuilder:validation:Type=object
	// +kubebuilder:validation:XPreserveUnknownFields
	Loose berth.Berth `json:"loose"`
	// +kubebuilder:message:compactify=true
	// +kubebuilder:validation:Unheard=1
	// +kubebuilder:storageversion
	Ignored string `json:"ignored"`
}

type Values struct {
	// +kubebuilder:default:=""
	// +kubebuilder:example=false
	Empty string `json:"empty"`
	// +kubebuilder:default={}
	List []string `json:"list"`
	// +kubebuilder:default={a,b}
	// +kubebuilder:example=1;2
	Braced []string `json:"braced"`
	// +kubebuilder:default={{quay: "a", ropes: {x, y}}, {"quay": b, n: 1.50, deep: {on: true, none: {}}}}
	Berths []berth.Berth `json:"berths"`
	// +kubebuilder:default={quay: lost }
	Spaced berth.Berth `json:"spaced"`
	// +default={"quay": "json", "n": [1.0, null]}
	JSON berth.Berth `json:"json"`
	// +default=ref(Elsewhere)
	Constant string `json:"constant"`
	// +kubebuilder:default=wins
	// +default="loses"
	Both string `json:"both"`
	// +kubebuilder:default=-9007199254740993
	Large int64 `json:"large"`
}

type Presence struct {
	// +optional
	A string `json:"a"`
	// +required
	B string `json:"b,omitempty"`
	// +kubebuilder:validation:Optional
	// +required
	C string `json:"c"`
	// +optional
	// +kubebuilder:validation:Required
	D string `json:"d,omitempty"`
}

type Topology struct {
	// +listMapKey=quay
	// +listMapKey=side
	// +listType=map
	Keyed []berth.Berth `json:"keyed"`
	// +mapType=atomic
	Map map[string]string `json:"map"`
	// +structType=granular
	Struct berth.Berth `json:"struct"`
}

// +kubebuilder:validation:MaxLength=5
// +kubebuilder:validation:Pattern=same
// +kubebuilder:validation:Format=one
// +kubebuilder:validation:XValidation:rule="type"
type Bounded string

type Conflicts struct {
	// +kubebuilder:validation:Type=string
	// +kubebuilder:validation:MaxLength=5
	// +kubebuilder:validation:Pattern=same
	// +kubebuilder:validation:Format=two
	// +kubebuilder:validation:XValidation:rule="field"
	Bounded Bounded `json:"bounded"`
	// +kubebuilder:validation:Enum=port
	Side berth.Side `json:"side"`
}
