// +groupName=versions.example.com
package v1beta1

import v1 "example.com/harbour/api/versions/v1"

// +kubebuilder:deprecatedversion:warning="use v1"
type Timetable v1.Timetable

// +kubebuilder:skipversion
type Policy v1.Policy
