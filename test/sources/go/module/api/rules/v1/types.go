package v1

import (
	"time"

	. "example.com/harbour/shared/berth"
	other "example.com/harbour/shared/berth"
	"example.com/harbour/shared/go-tide"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/intstr"
)

type Ferry struct {
	metav1.TypeMeta `json:",inline"`
	// This text is dropped at the root.
	metav1.ObjectMeta `json:"metadata,omitempty"`

	Scalars     Scalars     `json:"scalars"`
	Collections Collections `json:"collections"`
	Known       Known       `json:"known"`
	Names       Names       `json:"names"`
	Tags        Tags        `json:"tags"`
	Comments    Comments    `json:"comments"`
	Marshalers  Marshalers  `json:"marshalers"`
	Tree        Tree        `json:"tree"`
	Platform    Platform    `json:"platform"`
}

type Scalars struct {
	Text   string  `json:"text"`
	Flag   *bool   `json:"flag"`
	Int    int     `json:"int"`
	Small  int8    `json:"small"`
	Int32  int32   `json:"int32"`
	Uint64 uint64  `json:"uint64"`
	Rune   rune    `json:"rune"`
	Byte   byte    `json:"byte"`
	Float  float64 `json:"float"`
}

type Collections struct {
	Bytes   []byte                       `json:"bytes"`
	Octets  []uint8                      `json:"octets"`
	Fixed   [4]byte                      `json:"fixed"`
	Grid    [][]*other.Berth             `json:"grid"`
	BySide  map[other.Side][]string      `json:"bySide"`
	Nested  map[string]map[string]*Label `json:"nested"`
	Blobs   map[string][]byte            `json:"blobs"`
	Labels  Labels                       `json:"labels"`
	Pointer Pointer                      `json:"pointer"`
}

type (
	// Label is a short text.
	// +kubebuilder:validation:MaxLength=63
	Label string

	// +kubebuilder:validation:MaxItems=8

	// Labels is a named slice.
	Labels []Label

	// +kubebuilder:validation:XValidation:rule="self != ''"
	Pointer *string
)

type Known struct {
	Metadata  metav1.ObjectMeta         `json:"metadata"`
	Time      metav1.Time               `json:"time"`
	Micro     *metav1.MicroTime         `json:"micro"`
	Duration  metav1.Duration           `json:"duration"`
	Fields    metav1.FieldsV1           `json:"fields"`
	Quantity  resource.Quantity         `json:"quantity"`
	Port      intstr.IntOrString        `json:"port"`
	Raw       runtime.RawExtension      `json:"raw"`
	JSON      []apiextensionsv1.JSON    `json:"json"`
	Object    unstructured.Unstructured `json:"object"`
	UID       types.UID                 `json:"uid"`
	GoTimeout time.Duration             `json:"goTimeout"`
}

// Word is an alias of a builtin, and keeps this text.
// +kubebuilder:validation:MinLength=1
type Word = string

// Copy is defined as another package's struct.
type Copy other.Berth

type Silent Copy

type Names struct {
	Word    Word          `json:"word"`
	Copy    Copy          `json:"copy"`
	Silent  Silent        `json:"silent"`
	Dotted  Berth         `json:"dotted"`
	Mooring other.Mooring `json:"mooring"`
	// The field's text replaces the type's.
	Tide tides.Tide `json:"tide"`
}

// Inlined loses this text.
// +kubebuilder:validation:XValidation:rule="has(self.berth)"
type Inlined struct {
	Berth other.Berth `json:"berth"`
}

// +kubebuilder:validation:XValidation:rule="true"
type Tags struct {
	*Inlined   `json:",inline"`
	tides.Tide `json:""`
	Tree       `json:"embeddedByName"`
	// Also a property of Inlined.
	Berth   other.Berth `json:"berth,omitempty"`
	Skipped chan int    `json:"-"`
	Dash    string      `json:"-,"`
	Zero    string      `json:"zero,omitzero"`
	Quoted  string      "yaml:\"q\" json:\"quoted,omitempty\""
	A, B    string      `json:"twice"`
	hidden  string      `json:"hidden"`
}

type Comments struct { // +optional
	First string `json:"first"` // A trailing comment is no description.
	// Two paragraphs.
	//
	//
	//	Indented, with <html> & "quotes".
	// +optional
	//nolint:lll
	// TODO: dropped
	// Kept.
	//
	// ---
	// Dropped.
	Lines string `json:"lines"` // +optional
	Plain string `json:"plain"`

	// +kubebuilder:validation:MinLength=9

	// Only the nearest block above gives markers.
	// +kubebuilder:validation:MaxLength=9

	// ```
	// ---
	// TODO stays in a fence
	// ```
	Fenced string `json:"fenced"`

	/*
	   A block comment
	     is trimmed.
	   +optional
	*/
	Block string `json:"block"` /* trailing */
	//No space. Schiffe fahren über das Meer。港の予定表です。それから長い文が続きます
	Wide string `json:"wide"`
	// Averyveryveryveryveryveryveryveryveryveryverylongwordüüüüüüüüüüüüüüüü
	Word string `json:"word"`
}

// Tree holds itself.
type Tree struct {
	Name     string `json:"name"`
	Children []Tree `json:"children,omitempty"`
	// Parent keeps its own text.
	Parent *Tree `json:"parent,omitempty"`
}
