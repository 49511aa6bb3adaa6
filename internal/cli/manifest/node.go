package manifest

import (
	"cmp"
	"slices"

	"go.yaml.in/yaml/v3"
)

func resolve(n *yaml.Node) *yaml.Node { return cmp.Or(n.Alias, n) }

// walkNodes visits n and then all below it. It follows no alias.
func walkNodes(n *yaml.Node, visit func(*yaml.Node)) {
	visit(n)
	for _, child := range n.Content {
		walkNodes(child, visit)
	}
}

// expandsWithin reports whether n, with its aliases written out, takes no more bytes than are left.
// An anchor that contains itself runs into maxDepth.
func expandsWithin(n *yaml.Node, left *int, depth int) bool {
	*left -= len(resolve(n).Value) + 2
	return *left >= 0 && depth <= maxDepth &&
		!slices.ContainsFunc(resolve(n).Content, func(child *yaml.Node) bool { return !expandsWithin(child, left, depth+1) })
}

type entry struct{ key, value *yaml.Node }

// entries are those of a mapping, with merge keys expanded. Of equal keys the last one counts. As in
// kubectl, and against the YAML specification, that lets a merge override a key written above it.
func entries(n *yaml.Node) (all []entry) {
	for i := 0; n != nil && n.Kind == yaml.MappingNode && i < len(n.Content); i += 2 {
		key, value := resolve(n.Content[i]), resolve(n.Content[i+1])
		if !isMerge(key) {
			all = append(all, entry{key, value})
			continue
		}
		for _, source := range slices.Backward(mergeSources(value)) {
			all = append(all, entries(resolve(source))...)
		}
	}
	return all
}

func isMerge(key *yaml.Node) bool { return key.Tag == "!!merge" && key.Value == "<<" }

func mergeSources(value *yaml.Node) []*yaml.Node {
	if value.Kind == yaml.SequenceNode {
		return value.Content
	}
	return []*yaml.Node{value}
}

// lookUp returns nils if n is not a mapping or lacks the key.
func lookUp(n *yaml.Node, name string) entry {
	for _, e := range slices.Backward(entries(n)) {
		if e.key.Value == name {
			return e
		}
	}
	return entry{}
}

func field(n *yaml.Node, name string) *yaml.Node { return lookUp(n, name).value }

// itemsOf is empty for anything but a list.
func itemsOf(n *yaml.Node) []*yaml.Node {
	if n == nil || n.Kind != yaml.SequenceNode {
		return nil
	}
	return n.Content
}

func isNull(n *yaml.Node) bool { return n.Kind == yaml.ScalarNode && n.Tag == "!!null" }

// text is empty for anything but a scalar with a value.
func text(n *yaml.Node) string {
	if n == nil || isNull(n) {
		return ""
	}
	return n.Value
}

// isTemplate recognises "{{ .Values.x }}", which YAML reads as a map with a map for a key.
func isTemplate(n *yaml.Node) bool {
	return n != nil && n.Kind == yaml.MappingNode && n.Style&yaml.FlowStyle != 0 && len(n.Content) > 0 && n.Content[0].Kind == yaml.MappingNode
}
