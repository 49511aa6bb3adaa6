package manifest

import (
	"bytes"
	"cmp"
	"strings"

	"go.yaml.in/yaml/v3"
	"k8s.io/apimachinery/pkg/runtime/schema"
)

// file turns the documents of one file into objects and errors.
type file struct {
	at Position
	// named is false for a file that was only found in a folder.
	named bool
	visit func(Document)
	// unrendered is Input.Unrendered.
	unrendered func(Unrendered)
	errs       []*Error
	objects    int
	// abandoned is set once the file is past maxErrors or maxObjects.
	abandoned bool
}

func (f *file) fail(line int, format string, args ...any) {
	if !f.pastLimit(line, len(f.errs), maxErrors, "errors") {
		f.errs = append(f.errs, f.at.onLine(line).errorf(format, args...))
	}
}

// pastLimit abandons the file once count has reached the limit. It reports whether the file is abandoned.
func (f *file) pastLimit(line, count, limit int, things string) bool {
	if count >= limit && !f.abandoned {
		f.abandoned = true
		f.errs = append(f.errs, f.at.onLine(line).errorf("this file has more than the limit of %d %s, so the rest of it was not read", limit, things))
	}
	return f.abandoned
}

func (f *file) readDocument(doc span) {
	if content := doc.content(); len(content.text) > 0 && bytes.ContainsAny(content.text[:1], "{[/") {
		f.readJSON(content)
	} else {
		f.readYAML(doc)
	}
}

// mayHoldManifest guesses, without parsing, whether text that is too large or malformed is worth an error.
// Text with zero bytes is in an encoding that hides its words.
func mayHoldManifest(text []byte) bool {
	return bytes.Contains(text, []byte("apiVersion")) || bytes.IndexByte(text, 0) >= 0
}

// readTree visits n or its items. implied is nil outside a List, and inside one the type that it gives to its items.
func (f *file) readTree(n *yaml.Node, implied *schema.GroupVersionKind) {
	f.readItems(f.open(n, implied))
}

func (f *file) readItems(list *yaml.Node, implied *schema.GroupVersionKind) {
	for _, item := range itemsOf(list) {
		// Arrays of other things, such as patch targets, have a "kind" too.
		if item = resolve(item); !f.abandoned && !isNull(item) && (implied != nil || field(item, "apiVersion") != nil || field(item, "metadata") != nil) {
			f.readTree(item, implied)
		}
	}
}

// open visits n if it is an object. It returns the list that n is or holds, if any, and the type that a List gives to its items.
func (f *file) open(n *yaml.Node, implied *schema.GroupVersionKind) (list *yaml.Node, itemType *schema.GroupVersionKind) {
	if n.Kind == yaml.SequenceNode && implied == nil {
		return n, nil
	}
	gvk, ok := f.typeOf(n, implied)
	itemKind, isList := strings.CutSuffix(gvk.Kind, "List")
	switch items := field(n, "items"); {
	case !ok:
	case isList && items != nil && (items.Kind == yaml.SequenceNode || isNull(items)):
		if gvk.Kind = itemKind; itemKind == "" {
			gvk = schema.GroupVersionKind{}
		}
		if !f.repeats(n, "items", "remove one") {
			return items, &gvk
		}
	case gvk.Kind == "List":
		f.fail(cmp.Or(items, n).Line, `a List needs "items", each starting with "- "`)
	case !f.pastLimit(n.Line, f.objects, maxObjects, "objects"):
		f.objects++
		f.visit(Document{f.at.onLine(n.Line), gvk, n})
		return items, nil // kubectl applies these whatever the kind, even a misspelt List.
	}
	return nil, nil
}

// typeOf reports false if the node is not a Kubernetes object. It also records an error
// if the node looks like a broken one, such as one with "metadata" and no "kind".
func (f *file) typeOf(object *yaml.Node, implied *schema.GroupVersionKind) (schema.GroupVersionKind, bool) {
	kind, version := field(object, "kind"), field(object, "apiVersion")
	defaults := cmp.Or(implied, &schema.GroupVersionKind{})
	gv, err := schema.ParseGroupVersion(cmp.Or(text(version), defaults.GroupVersion().String()))
	switch gvk := gv.WithKind(cmp.Or(text(kind), defaults.Kind)); {
	case implied == nil && version == nil && (kind == nil || kind.Kind != yaml.ScalarNode), f.readAsEncrypted(object):
	case isTemplate(kind):
		f.fail(kind.Line, templateHint)
	case isTemplate(version):
		f.fail(version.Line, templateHint)
	case object.Kind != yaml.MappingNode || gvk.Kind == "":
		if implied != nil || field(object, "metadata") != nil { // A Helm Chart.yaml has an apiVersion, and neither kind nor metadata.
			f.fail(object.Line, `this object has no "kind"`)
		}
	case err != nil:
		f.fail(version.Line, "apiVersion %q is neither VERSION nor GROUP/VERSION", version.Value)
	default:
		return gvk, !f.repeats(object, "kind", `put a line of "---" between objects`)
	}
	return schema.GroupVersionKind{}, false
}

// repeats reports whether a mapping gives the key twice, and records that as an error.
func (f *file) repeats(n *yaml.Node, name, fix string) bool {
	for i, seen := 0, false; i < len(n.Content); i += 2 {
		matches := resolve(n.Content[i]).Value == name
		if matches && seen {
			f.fail(n.Content[i].Line, "%q is given twice; %s", name, fix)
			return true
		}
		seen = seen || matches
	}
	return false
}
