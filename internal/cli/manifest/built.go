package manifest

import (
	"bytes"
	"path/filepath"
	"slices"

	"go.yaml.in/yaml/v3"
	"sigs.k8s.io/kustomize/api/konfig"
)

// Trees parses each document of a file, whether it is an object or not, within the limits that hold for all input.
func Trees(name string, text []byte) (roots []*yaml.Node, errs []*Error) {
	f := file{at: Position{File: name}, named: true}
	text, err := readText(bytes.NewReader(text))
	if err != nil {
		f.fail(0, "%s", err)
	}
	for doc := range documents(text) {
		if f.abandoned {
			break
		} else if !fits(doc.text) {
			f.failTooLarge(doc)
		} else if root := f.parseYAML(doc); root != nil {
			roots = append(roots, root)
		}
	}
	return roots, f.errs
}

// ReadTree visits an object that was built from the file at.File for at.Overlay. unrendered is as in Input.
func ReadTree(at Position, root *yaml.Node, visit func(Document), unrendered func(Unrendered)) []*Error {
	f := file{at: at, named: true, visit: visit, unrendered: unrendered}
	f.readTree(root, nil)
	return f.errs
}

// IsKustomization goes by the file's name, as kustomize does.
func IsKustomization(path string) bool {
	return slices.Contains(konfig.RecognizedKustomizationFileNames(), filepath.Base(path))
}
