package manifest

import (
	"bytes"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"
)

// Change is a field that a patch sets or removes.
type Change struct {
	// Kind and Name are empty in a JSON patch, which does not name its target.
	Kind, Name string
	// Path has one key or index for each step. In a merge patch it ends at the first list, which it replaces whole.
	Path []string
}

// Changes reads strategic-merge patches and JSON patches.
func Changes(patch []byte) (all []Change, err error) {
	for doc := range documents(patch) {
		root, err := decodeYAML(bytes.NewReader(doc.text))
		switch {
		case err != nil:
			return nil, err
		case root == nil || isNull(root):
		case root.Kind == yaml.SequenceNode:
			for _, operation := range root.Content {
				all = append(all, operationChanges(operation)...)
			}
		case root.Kind == yaml.MappingNode:
			// An alias can refer to its own anchor, and a search for a key would then never end.
			if hasAlias(root) {
				return nil, errors.New("it has an alias")
			}
			kind, name := text(field(root, "kind")), Document{root: root}.Text("metadata.name")
			for _, path := range leafPaths(root, nil) {
				if !slices.Contains([]string{"apiVersion", "kind", "metadata.name", "metadata.namespace"}, strings.Join(path, ".")) {
					all = append(all, Change{kind, name, path})
				}
			}
		default:
			return nil, errors.New("it is not a patch")
		}
	}
	return all, nil
}

func operationChanges(operation *yaml.Node) (all []Change) {
	if hasAlias(operation) {
		return []Change{{}}
	}
	verb := text(field(operation, "op"))
	pointers := map[string][]string{"test": {}, "move": {"path", "from"}}[verb]
	if pointers == nil {
		pointers = []string{"path"}
	}
	for _, pointer := range pointers {
		path := strings.Split(strings.TrimPrefix(text(field(operation, pointer)), "/"), "/")
		for i, step := range path {
			path[i] = strings.NewReplacer("~1", "/", "~0", "~").Replace(step)
		}
		paths := [][]string{path}
		if value := field(operation, "value"); value != nil && path[0] == "metadata" {
			paths = leafPaths(value, path)
		}
		for _, path := range paths {
			all = append(all, Change{Path: slices.DeleteFunc(path, func(step string) bool { return step == "" })})
		}
	}
	return all
}

func hasAlias(n *yaml.Node) bool {
	return n.Kind == yaml.AliasNode || slices.ContainsFunc(n.Content, hasAlias)
}

func leafPaths(n *yaml.Node, path []string) (all [][]string) {
	if n.Kind != yaml.MappingNode || len(path) > 0 && field(n, "$patch") != nil {
		return [][]string{path}
	}
	for key, value := range entries(n) {
		all = append(all, leafPaths(value, append(slices.Clip(path), key.Value))...)
	}
	return all
}

// Beside resolves a path that the document gives relative to its own file.
func (d Document) Beside(path string) string {
	return Canonical(filepath.Join(filepath.Dir(d.File), path))
}

// ReadBeside returns the text of a file that the document refers to.
func (d Document) ReadBeside(path string) ([]byte, error) {
	info, err := os.Stat(d.Beside(path))
	if err != nil || d.File == Stdin || !info.Mode().IsRegular() || info.Size() > maxObjectBytes {
		return nil, errors.New("it is not a file that can be read")
	}
	return readFile(d.Beside(path), info.Size())
}

// Path is the canonical path of the position's file, and can be compared with what Beside returns.
func (p Position) Path() string { return Canonical(p.File) }
