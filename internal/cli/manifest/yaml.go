package manifest

import (
	"bytes"
	"errors"
	"io"

	"go.yaml.in/yaml/v3"
)

func (f *file) readYAML(doc span) {
	if Fits(doc.text) {
		if root := f.parseYAML(doc); root != nil && (!holdsTemplate(root) || !f.readAsTemplate(doc)) {
			f.readTree(tree{root: root})
		}
		return
	}
	envelope, items := splitList(doc)
	if !f.isLargeList(doc, envelope, items) {
		return
	}
	root := &yaml.Node{Kind: yaml.SequenceNode}
	if len(envelope.content().text) > 0 {
		if root = f.parseYAML(envelope); root == nil {
			return
		}
	}
	f.readTree(tree{root, items, func(item span) *yaml.Node {
		if list := f.parseYAML(item); list != nil {
			return list.Content[0]
		}
		return nil
	}})
}

// parseYAML returns nil for an empty document and after reporting an error.
// What it returns has no alias loop and is safe to expand.
func (f *file) parseYAML(doc span) *yaml.Node {
	root, err := decodeYAML(bytes.NewReader(doc.text))
	if err != nil {
		if !f.isOtherProgramsFile(doc) && !f.readAsTemplate(doc) {
			line, problem := diagnose(doc, err)
			f.fail(line, "%s", problem)
		}
		return nil
	}
	if root == nil {
		return nil
	}
	walkNodes(root, func(n *yaml.Node) { n.Line += doc.line - 1 })
	sizes := expansion{limit: min(maxAliasGrowth*len(doc.text), maxExpandedBytes), anchors: map[*yaml.Node]int{}}
	if sizes.of(root) > sizes.limit {
		f.fail(root.Line, "aliases expand this document past the limit of %d times its size or %s",
			maxAliasGrowth, mebibytes(maxExpandedBytes))
		return nil
	}
	return root
}

// decodeYAML reads to the end, since the parser would otherwise drop in silence
// whatever follows a complete value.
func decodeYAML(r io.Reader) (*yaml.Node, error) {
	decoder := yaml.NewDecoder(r)
	var doc, next yaml.Node
	if err := decoder.Decode(&doc); errors.Is(err, io.EOF) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	if err := decoder.Decode(&next); err == nil {
		return nil, errors.New(`a second document starts without "---" on a line of its own`)
	} else if !errors.Is(err, io.EOF) {
		return nil, err
	}
	return doc.Content[0], nil
}

// expansion measures a document as if its aliases were written out, without doing so.
type expansion struct {
	limit   int
	anchors map[*yaml.Node]int
}

func (e expansion) of(n *yaml.Node) int {
	if n.Kind == yaml.AliasNode {
		if size, complete := e.anchors[n.Alias]; complete {
			return size
		}
		return e.limit + 1 // An anchor that contains itself.
	}
	size := len(n.Value) + 2
	for _, child := range n.Content {
		if size += e.of(child); size > e.limit {
			return size
		}
	}
	if n.Anchor != "" {
		e.anchors[n] = size
	}
	return size
}
