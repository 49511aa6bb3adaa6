package manifest

import (
	"encoding/json"
	"regexp"
	"strings"

	"go.yaml.in/yaml/v3"
)

// parameter matches ${NAME} anywhere in a text, and ${{NAME}} as the whole of one.
var parameter = regexp.MustCompile(`\$\{(\w+)\}|^\$\{\{(\w+)\}\}$`)

// ReadTemplate visits the objects of an OpenShift Template, with the parameters' default values in place.
// A parameter that is generated, or that the user has to give, stays a variable.
func (d Document) ReadTemplate(visit func(Document)) (errs []*Error) {
	if err := d.checkKeys(d.root); err != nil {
		return []*Error{err}
	}
	if d.Has("objects") && d.node("objects").Kind != yaml.SequenceNode {
		return []*Error{d.At("objects").errorf("objects: it must be a list, such as [a, b]")}
	}
	defaults := map[string]string{}
	for _, item := range itemsOf(d.node("parameters")) {
		p := Document{root: resolve(item)}
		if p.Text("value") != "" || p.Has("value") && !p.Has("generate") && p.Text("required") != "true" {
			defaults[p.Text("name")] = p.Text("value")
		}
	}
	added := 0
	walkNodes(d.root, func(n *yaml.Node) {
		if n.Kind != yaml.ScalarNode {
			return
		}
		n.Value = parameter.ReplaceAllStringFunc(n.Value, func(reference string) string {
			value, known := defaults[strings.Trim(reference, "${}")]
			typed := strings.HasPrefix(reference, "${{") && json.Valid([]byte(value))
			if added += len(value); !known || added > maxObjectBytes || typed && strings.ContainsAny(value, "[{") {
				return reference
			}
			n.Tag, n.Style = "!!str", yaml.DoubleQuotedStyle
			if typed {
				scalar := parseJSON(span{text: []byte(value)})
				n.Tag, n.Style, value = scalar.Tag, scalar.Style, scalar.Value
			}
			return value
		})
	})
	if !expandsWithin(d.root, new(maxExpandedBytes), 0) || added > maxObjectBytes {
		return []*Error{d.errorAt(d.root, "its parameters expand this Template past the limit of %d MiB", maxObjectBytes>>20)}
	}
	for _, item := range itemsOf(d.node("objects")) {
		errs = append(errs, ReadTree(d.Position, resolve(item), visit, nil)...)
	}
	return errs
}
