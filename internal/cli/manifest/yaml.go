package manifest

import (
	"bytes"
	"cmp"
	"errors"
	"io"

	"go.yaml.in/yaml/v3"
)

func (f *file) readYAML(doc span) {
	if !fits(doc.text) {
		f.readLargeList(doc, splitYAML, f.parseYAML)
	} else if root := f.parseYAML(doc); root != nil && (!holdsTemplate(root) || !f.readAsTemplate(doc)) {
		f.readTree(root, nil)
	}
}

// parseYAML returns nil for an empty document and after reporting an error.
// What it returns has no alias loop and is safe to expand.
func (f *file) parseYAML(doc span) *yaml.Node {
	root, err := decodeYAML(bytes.NewReader(doc.text))
	if err != nil && !f.isOtherProgramsFile(doc) && !f.readAsTemplate(doc) {
		line, problem := diagnose(doc, err)
		f.fail(line, "%s", problem)
	}
	if root == nil {
		return nil
	}
	walkNodes(root, func(n *yaml.Node) { n.Line += doc.line - 1 })
	if !expandsWithin(root, new(min(maxAliasGrowth*len(doc.text), maxExpandedBytes)), 0) {
		f.fail(root.Line, "aliases expand this document past the limit of %d times its size or %d MiB", maxAliasGrowth, maxExpandedBytes>>20)
		return nil
	}
	return root
}

// decodeYAML reads to the end, since the parser would otherwise drop in silence whatever follows a complete value.
func decodeYAML(r io.Reader) (*yaml.Node, error) {
	var doc, next yaml.Node
	decoder := yaml.NewDecoder(r)
	err := decoder.Decode(&doc)
	if err == nil {
		err = cmp.Or(decoder.Decode(&next), errors.New(`a second document starts without "---" on a line of its own`))
	}
	switch {
	case !errors.Is(err, io.EOF):
		return nil, err
	case doc.IsZero():
		return nil, nil
	}
	return doc.Content[0], nil
}
