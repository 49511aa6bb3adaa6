package manifest

import (
	"bytes"
	"path/filepath"
	"slices"

	"go.yaml.in/yaml/v3"
)

// Trees parses each document of a file, whether it is an object or not, within the limits that hold for all input.
func Trees(name string, text []byte) (roots []*yaml.Node, errs []*Error) {
	f := file{name: name, named: true}
	text, err := readText(bytes.NewReader(text), int64(len(text)))
	if err != nil {
		f.fail(0, "%s", err)
	}
	for doc := range documents(text) {
		if f.abandoned {
			break
		} else if !Fits(doc.text) {
			f.failTooLarge(doc.content().line)
		} else if root := f.parseYAML(doc); root != nil {
			roots = append(roots, root)
		}
	}
	return roots, f.errs
}

// ReadTree visits an object that was built from the file at.File for at.Overlay. unrendered is as in Input.
func ReadTree(at Position, root *yaml.Node, visit func(Document), unrendered func(Unrendered)) []*Error {
	f := file{name: at.File, named: true, unrendered: unrendered, visit: func(d Document) {
		d.Overlay = at.Overlay
		visit(d)
	}}
	f.readObject(tree{root: root}, nil)
	for _, e := range f.errs {
		e.Overlay = at.Overlay
	}
	return f.errs
}

// IsKustomization goes by the file's name, as kustomize does.
func IsKustomization(path string) bool {
	return slices.Contains([]string{"kustomization.yaml", "kustomization.yml", "Kustomization"}, filepath.Base(path))
}
