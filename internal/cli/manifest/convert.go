package manifest

import (
	"encoding/json"
	"fmt"

	"go.yaml.in/yaml/v3"
	kubectljson "sigs.k8s.io/json"
	kubectlyaml "sigs.k8s.io/yaml"
)

// toJSON converts with the library that kubectl uses, so both read YAML 1.1, where
// yes and off are booleans. n must hold no alias.
func toJSON(n *yaml.Node) ([]byte, error) {
	text, err := yaml.Marshal(n)
	if err != nil {
		return nil, err
	}
	return kubectlyaml.YAMLToJSON(text)
}

// normalizeJSON decodes and encodes an object as kubectl does, so that 80.0 becomes 80.
// toJSON would give the same, several times more slowly. added holds more keys and values.
func normalizeJSON(text []byte, added []*yaml.Node) ([]byte, error) {
	var object map[string]any
	if err := kubectljson.UnmarshalCaseSensitivePreserveInts(text, &object); err != nil {
		return nil, err
	}
	for i := 0; i < len(added); i += 2 {
		object[added[i].Value] = added[i+1].Value
	}
	return json.Marshal(object)
}

func (d Document) errorAt(n *yaml.Node, format string, args ...any) *Error {
	return &Error{Position{File: d.File, Line: n.Line, Overlay: d.Overlay}, fmt.Sprintf(format, args...)}
}

// expand copies n for toJSON with its aliases written out, because an item of a List may refer to an anchor
// in another item. It finds what JSON cannot hold while the lines are still known: the library's errors have none.
func (d Document) expand(n *yaml.Node) (*yaml.Node, *Error) {
	n = resolve(n)
	if n.Kind == yaml.ScalarNode {
		return d.scalar(n)
	}
	if n.Kind == yaml.MappingNode {
		if err := d.checkKeys(n); err != nil {
			return nil, err
		}
	}
	// Flow style has no indentation, which would grow with the square of the depth.
	expanded := &yaml.Node{Kind: n.Kind, Style: yaml.FlowStyle, Content: make([]*yaml.Node, len(n.Content))}
	for i, child := range n.Content {
		var err *Error
		if expanded.Content[i], err = d.expand(child); err != nil {
			return nil, err
		}
	}
	return expanded, nil
}

// checkKeys refuses keys that JSON cannot hold or that would lose a value.
func (d Document) checkKeys(n *yaml.Node) *Error {
	if isTemplate(n) {
		return d.errorAt(n, templateHint)
	}
	lines := map[string]int{}
	for i := 0; i < len(n.Content); i += 2 {
		at, key := n.Content[i], resolve(n.Content[i])
		switch first, repeated := lines[key.Value]; {
		case isMerge(key):
			for _, source := range mergeSources(resolve(n.Content[i+1])) {
				if resolve(source).Kind != yaml.MappingNode {
					return d.errorAt(at, `"<<" takes a map or a list of maps`)
				}
			}
		case key.Kind != yaml.ScalarNode || isNull(key):
			return d.errorAt(at, "a key must be a string")
		case repeated:
			return d.errorAt(at, "%q is given twice, first on line %d; remove one", key.Value, first)
		default:
			lines[key.Value] = at.Line
		}
	}
	return nil
}

// scalar copies n without its comments, and refuses a value such as .inf or "!!int x".
func (d Document) scalar(n *yaml.Node) (*yaml.Node, *Error) {
	switch {
	case isNull(n):
		return &yaml.Node{Kind: yaml.ScalarNode, Value: "null"}, nil
	case n.Style == 0 && n.Tag != "!!float":
		return &yaml.Node{Kind: yaml.ScalarNode, Value: n.Value}, nil
	case n.Tag == "!!bool", n.Tag == "!!int", n.Tag == "!!float", n.Tag == "!!binary":
		tagged := &yaml.Node{Kind: yaml.ScalarNode, Tag: n.Tag, Style: yaml.TaggedStyle, Value: n.Value}
		if _, err := toJSON(tagged); err != nil {
			return nil, d.errorAt(n, "%q is not a valid %s in JSON; quote it if it is text", n.Value, n.Tag[2:])
		}
		return tagged, nil
	case isMerge(n):
		return &yaml.Node{Kind: yaml.ScalarNode, Value: n.Value}, nil
	}
	return stringNode(n.Value), nil
}
