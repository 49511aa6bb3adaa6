package manifest

import (
	"bytes"
	"fmt"
	"strings"

	"go.yaml.in/yaml/v3"
	"k8s.io/apimachinery/pkg/runtime/schema"
)

// file turns the documents of one file into objects and errors.
type file struct {
	name string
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

// tree is a parsed document. The entries of a list that is too large to parse
// at once are left out of root, and kept as text in items.
type tree struct {
	root  *yaml.Node
	items []span
	// parse is nil unless the list is too large. It returns nil after reporting an error.
	parse func(item span) *yaml.Node
}

func (f *file) fail(line int, format string, args ...any) {
	if len(f.errs) >= maxErrors {
		f.abandon(line, maxErrors, "errors")
		return
	}
	f.errs = append(f.errs, &Error{Position{File: f.name, Line: line}, fmt.Sprintf(format, args...)})
}

func (f *file) abandon(line, limit int, things string) {
	if !f.abandoned {
		f.abandoned = true
		f.errs = append(f.errs, &Error{Position{File: f.name, Line: line}, fmt.Sprintf("this file has more than the limit of %d %s, so the rest of it was not read", limit, things)})
	}
}

// isLargeList reports whether doc, which is too large to parse at once, can be parsed as its envelope and items.
// If not, that is an error unless doc is plainly no manifest.
func (f *file) isLargeList(doc, envelope span, items []span) bool {
	switch line := doc.content().line; {
	case !mayHoldManifest(doc.text):
	case len(items) > maxObjects:
		f.fail(line, "this list has more than the limit of %d items; split it into several files", maxObjects)
	case len(items) == 0 || !Fits(bytes.ReplaceAll(envelope.text, []byte{'\n'}, nil)):
		f.failTooLarge(line)
	default:
		return true
	}
	return false
}

func (f *file) failTooLarge(line int) {
	f.fail(line, "this object is larger than the limit of %s or %d entries; split it into several", mebibytes(maxObjectBytes), maxEntries)
}

// Fits reports whether text is small enough to parse at once. A parser takes 160 bytes for each node, however short it is,
// and makes at most two for each of these signs. Those within strings count too.
func Fits(text []byte) bool {
	signs := 0
	for _, sign := range []byte(",:-?[{#") {
		signs += bytes.Count(text, []byte{sign})
	}
	return len(text) <= maxObjectBytes && signs <= maxEntries
}

func (f *file) readDocument(doc span) {
	switch content := doc.content(); {
	case len(content.text) == 0:
	case content.text[0] == '{' || content.text[0] == '[',
		bytes.HasPrefix(content.text, []byte("//")), bytes.HasPrefix(content.text, []byte("/*")):
		f.readJSON(content)
	default:
		f.readYAML(doc)
	}
}

// mayHoldManifest guesses, without parsing, whether text that is too large or malformed is worth an error.
// Text with zero bytes is in an encoding that hides its words.
func mayHoldManifest(text []byte) bool {
	return bytes.Contains(text, []byte("apiVersion")) || bytes.IndexByte(text, 0) >= 0
}

func (f *file) readTree(t tree) {
	if t.root.Kind != yaml.SequenceNode {
		f.readObject(t, nil)
		return
	}
	f.eachItem(t, t.root, func(item *yaml.Node) {
		// Arrays of other things, such as patch targets, have a "kind" too.
		if field(item, "apiVersion") != nil || field(item, "metadata") != nil {
			f.readObject(tree{root: item}, nil)
		}
	})
}

// eachItem reads the entries of the tree's list, until the file is abandoned.
func (f *file) eachItem(t tree, list *yaml.Node, read func(item *yaml.Node)) {
	for i := 0; t.parse == nil && i < len(list.Content) && !f.abandoned; i++ {
		read(resolve(list.Content[i]))
	}
	for i := 0; i < len(t.items) && !f.abandoned; i++ {
		if item := t.items[i]; !Fits(item.text) {
			f.failTooLarge(item.line)
		} else if n := t.parse(item); n != nil {
			read(resolve(n))
		}
	}
}

// readObject visits t or its items. implied is nil outside a list, and inside
// one the type that the list gives to its items.
func (f *file) readObject(t tree, implied *schema.GroupVersionKind) {
	if f.readAsEncrypted(t.root) {
		return
	}
	if implied == nil && IsKustomization(f.name) && t.root.Kind == yaml.MappingNode { // A kustomization may leave out apiVersion and kind.
		implied = &schema.GroupVersionKind{Group: "kustomize.config.k8s.io", Version: "v1beta1", Kind: "Kustomization"}
	}
	gvk, ok := f.typeOf(t.root, implied)
	if !ok {
		return
	}
	itemKind, isList := strings.CutSuffix(gvk.Kind, "List")
	items := field(t.root, "items")
	switch {
	case isList && items != nil && (items.Kind == yaml.SequenceNode || isNull(items)):
		if line := lineOfRepeatedKey(t.root, "items"); line != 0 {
			f.fail(line, `"items" is given twice`)
			return
		}
		itemType := schema.GroupVersionKind{}
		if itemKind != "" {
			itemType = gvk.GroupVersion().WithKind(itemKind)
		}
		f.eachItem(t, items, func(item *yaml.Node) {
			if !isNull(item) {
				f.readObject(tree{root: item}, &itemType)
			}
		})
	case gvk.Kind == "List" && items != nil:
		f.fail(items.Line, `the items of a List must be a list; start each with "- "`)
	case gvk.Kind == "List":
		f.fail(t.root.Line, `this List has no "items"`)
	case t.parse != nil:
		f.failTooLarge(t.root.Line)
	case f.objects == maxObjects:
		f.abandon(t.root.Line, maxObjects, "objects")
	default:
		f.objects++
		f.visit(Document{Position: Position{File: f.name, Line: t.root.Line}, GVK: gvk, root: t.root})
		if items != nil && items.Kind == yaml.SequenceNode { // kubectl applies these whatever the kind, even a misspelt List.
			f.readTree(tree{root: items})
		}
	}
}

// typeOf reports false if the node is not a Kubernetes object. It also records an error
// if the node looks like a broken one, such as one with "metadata" and no "kind".
func (f *file) typeOf(object *yaml.Node, implied *schema.GroupVersionKind) (gvk schema.GroupVersionKind, ok bool) {
	kind, version := field(object, "kind"), field(object, "apiVersion")
	if implied == nil && version == nil && (kind == nil || kind.Kind != yaml.ScalarNode) {
		return gvk, false
	}
	if implied != nil {
		gvk = *implied
	}
	for _, n := range []*yaml.Node{kind, version} {
		if n != nil && isTemplate(n) {
			f.fail(n.Line, templateHint)
			return gvk, false
		}
	}
	if text(kind) != "" {
		gvk.Kind = kind.Value
	}
	if object.Kind != yaml.MappingNode || gvk.Kind == "" {
		// A Helm Chart.yaml has an apiVersion, and neither kind nor metadata.
		if implied != nil || field(object, "metadata") != nil {
			f.fail(object.Line, `this object has no "kind"`)
		}
		return gvk, false
	}
	if line := lineOfRepeatedKey(object, "kind"); line != 0 {
		f.fail(line, `"kind" is given twice; put a line of "---" between objects`)
		return gvk, false
	}
	if text(version) != "" {
		gv, err := schema.ParseGroupVersion(version.Value)
		if err != nil {
			f.fail(version.Line, "apiVersion %q is neither VERSION nor GROUP/VERSION", version.Value)
			return gvk, false
		}
		gvk = gv.WithKind(gvk.Kind)
	}
	return gvk, true
}
