package manifest

import (
	"encoding/json"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"
	kubectljson "sigs.k8s.io/json"
	kubectlyaml "sigs.k8s.io/yaml"
)

// JSON returns what kubectl would send for the object. The error is an *Error.
func (d Document) JSON() ([]byte, error) {
	value, err := d.value(d.root, new(maxValues))
	if err != nil {
		return nil, err
	}
	object := value.(map[string]any)
	for name, implied := range map[string]string{"apiVersion": d.GVK.GroupVersion().String(), "kind": d.GVK.Kind} {
		if implied != "" && object[name] == nil {
			object[name] = implied
		}
	}
	return json.Marshal(object)
}

func (d Document) errorAt(n *yaml.Node, format string, args ...any) *Error {
	return d.onLine(n.Line).errorf(format, args...)
}

// value converts n with its aliases written out, and counts down the values that are left of maxValues. Converting the
// text with the library would take kilobytes for each value, and its errors have no line.
func (d Document) value(n *yaml.Node, left *int) (_ any, err *Error) {
	if *left--; *left < 0 {
		return nil, d.errorAt(d.root, "this object has more than the limit of %d values; split it into several", maxValues)
	}
	switch n = resolve(n); n.Kind {
	case yaml.SequenceNode:
		list := make([]any, len(n.Content))
		for i := 0; i < len(list) && err == nil; i++ {
			list[i], err = d.value(n.Content[i], left)
		}
		return list, err
	case yaml.MappingNode:
		if err := d.checkKeys(n); err != nil {
			return nil, err
		}
		object := map[string]any{}
		for _, e := range entries(n) {
			name, err := d.scalar(e.key)
			if err == nil {
				object[fmt.Sprint(name)], err = d.value(e.value, left)
			}
			if err != nil {
				return nil, err
			}
		}
		return object, nil
	default:
		return d.scalar(n)
	}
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
				} else if err := d.checkKeys(resolve(source)); err != nil {
					return err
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

// scalar leaves all but text to the library that kubectl uses, which reads YAML 1.1: there, yes and off are booleans.
func (d Document) scalar(n *yaml.Node) (value any, _ *Error) {
	source := n.Value
	switch {
	case isNull(n):
		return nil, nil
	case slices.Contains([]string{"!!bool", "!!int", "!!float", "!!binary"}, n.Tag):
		if n.Style != 0 {
			source = n.Tag + " " + strconv.Quote(source)
		}
	case n.Style != 0 || len(source) > 3 || !slices.Contains([]string{"y", "n", "yes", "no", "on", "off"}, strings.ToLower(source)):
		return source, nil
	}
	data, err := kubectlyaml.YAMLToJSON([]byte(source))
	if err != nil || kubectljson.UnmarshalCaseSensitivePreserveInts(data, &value) != nil {
		return nil, d.errorAt(n, "%q is not a valid %s in JSON; quote it if it is text", n.Value, strings.TrimPrefix(n.Tag, "!!"))
	}
	return value, nil
}
