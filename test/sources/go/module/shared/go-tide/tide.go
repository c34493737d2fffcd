// Package tides has a name that its folder does not.
package tides

// Tide is high or low water.
type Tide struct {
	Height int32 `json:"height"`
}
