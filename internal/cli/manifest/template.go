package manifest

import (
	"encoding/json"
	"regexp"
	"strings"

	"go.yaml.in/yaml/v3"
	"k8s.io/apimachinery/pkg/runtime/schema"
)

// parameter matches ${NAME} anywhere in a text, and ${{NAME}} as the whole of one.
var parameter = regexp.MustCompile(`\$\{(\w+)\}|^\$\{\{(\w+)\}\}$`)

// ReadTemplate visits the objects of an OpenShift Template, with the parameters' default values in place.
// A parameter that is generated, or that the user has to give, stays a variable.
func (d Document) ReadTemplate(visit func(Document)) []*Error {
	if err := d.checkKeys(d.root); err != nil {
		return []*Error{err}
	}
	defaults := map[string]string{}
	for _, item := range d.Items("parameters") {
		p := Document{root: d.node(item)}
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
			if n.Tag, n.Style = "!!str", yaml.DoubleQuotedStyle; typed {
				scalar := newJSONParser(span{text: []byte(value)}).node()
				n.Tag, n.Style, value = scalar.Tag, scalar.Style, scalar.Value
			}
			return value
		})
	})
	if (expansion{maxExpandedBytes, map[*yaml.Node]int{}}).of(d.root) > maxExpandedBytes || added > maxObjectBytes {
		return []*Error{d.errorAt(d.root, "its parameters expand this Template past the limit of %s", mebibytes(maxObjectBytes))}
	}
	f := file{name: d.File, named: true, visit: visit}
	for _, item := range d.Items("objects") {
		f.readObject(tree{root: d.node(item)}, &schema.GroupVersionKind{})
	}
	return f.errs
}
