// Builds a Flux Kustomization with Flux's own packages: one JSON question in, its objects out.
package main

import (
	"context"
	"encoding/json"
	"os"
	"path/filepath"

	"github.com/fluxcd/pkg/kustomize"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
)

type question struct {
	// A checkout that may be written to.
	Root          string
	Kustomization unstructured.Unstructured
}

func build(asked question) (objects []any, err error) {
	path, _, _ := unstructured.NestedString(asked.Kustomization.Object, "spec", "path")
	folder := filepath.Join(asked.Root, path)
	if _, err = kustomize.NewGenerator(asked.Root, asked.Kustomization).WriteFile(folder); err != nil {
		return nil, err
	}
	built, err := kustomize.SecureBuild(asked.Root, folder, false)
	if err != nil {
		return nil, err
	}
	for _, resource := range built.Resources() {
		// It changes the resource in place.
		_, err = kustomize.SubstituteVariables(context.Background(), nil, asked.Kustomization, resource, kustomize.SubstituteWithDryRun(true))
		if err != nil {
			return nil, err
		}
		objects = append(objects, resource)
	}
	return objects, nil
}

func main() {
	var asked question
	if err := json.NewDecoder(os.Stdin).Decode(&asked); err != nil {
		panic(err)
	}
	objects, err := build(asked)
	if err != nil {
		panic(err)
	}
	if err := json.NewEncoder(os.Stdout).Encode(objects); err != nil {
		panic(err)
	}
}
