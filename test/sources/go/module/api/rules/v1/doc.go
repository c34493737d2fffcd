/*
A licence would stand here.
*/

// Package v1 has one case of each rule for Go types and comments.
// +groupName=rules.example.com
package v1
