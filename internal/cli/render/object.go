package render

import (
	"cmp"
	"errors"
	"strconv"
	"strings"

	"sigs.k8s.io/kustomize/api/resource"
	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/hostfence/hostfence/internal/cli/manifest"
)

// sourceAnnotation holds an object's index in view.sources. Its prefix makes kustomize keep it when a patch replaces all annotations.
const sourceAnnotation = "internal.config.kubernetes.io/hostfence-source"

// A source is an object as it is written.
type source struct {
	file string
	node *yaml.RNode
}

// An object is a built one. It is kept as text, which takes a tenth of the memory of a tree.
type object struct {
	at   manifest.Position
	text []byte
	// lines has the source's line for each node of the text, parents first.
	lines []int32
}

// markAll returns a resource file as kustomize is to see it.
func (v *view) markAll(file string, roots []*yaml.Node) (text []byte, err error) {
	for _, root := range roots {
		node := yaml.NewRNode(root)
		if err := node.DeAnchor(); err != nil {
			return nil, v.refuse(manifest.Position{File: file, Line: root.Line}, err.Error())
		}
		v.mark(file, node)
		text = append(text, "---\n"+node.MustString()...)
	}
	return text, nil
}

// mark annotates an object, or each item of a list. What is no object is left for kustomize to refuse.
func (v *view) mark(file string, node *yaml.RNode) {
	if _, items := child(node.YNode(), "items"); items != nil && strings.HasSuffix(node.GetKind(), "List") {
		for _, item := range items.Content {
			v.mark(file, yaml.NewRNode(item))
		}
	} else if node.GetKind() != "" || node.Field("metadata") != nil {
		_ = node.PipeE(yaml.SetAnnotation(sourceAnnotation, strconv.Itoa(len(v.sources))))
		v.sources = append(v.sources, source{file, node})
	}
}

// addObject does what a deployer does after the build. An object with no source, such as a generated ConfigMap, is placed at the build.
func (v *view) addObject(r *resource.Resource) (err error) {
	o, written := object{at: v.at}, &yaml.Node{}
	if i, notMarked := strconv.Atoi(r.GetAnnotations()[sourceAnnotation]); notMarked == nil && i >= 0 && i < len(v.sources) {
		written = v.sources[i].node.YNode()
		o.at.File, o.at.Line = v.sources[i].file, written.Line
		err = cmp.Or(r.PipeE(yaml.ClearAnnotation(sourceAnnotation)), yaml.ClearEmptyAnnotations(&r.RNode))
	}
	if err == nil {
		o.text, err = v.deployment.finish(r)
	}
	if err != nil {
		return v.refuse(o.at, err.Error())
	}
	roots, errs := manifest.Trees(o.at.File, o.text)
	if len(errs) > 0 {
		return v.refuse(o.at, "once it is built: "+errs[0].Problem)
	} else if v.bytes += len(o.text); len(roots) != 1 || v.bytes > 2*maxBytes {
		return v.refuse(o.at, "once it is built, this is not one object, or the build is too large; check its patches and variables")
	}
	o.addLines(roots[0], written, o.at.Line)
	v.objects = append(v.objects, o)
	return nil
}

// repeatedKey finds it as it is written, since kustomize's error has a line of its own copy. It may return nil.
func (v *view) repeatedKey() (found *manifest.Error) {
	for _, s := range v.sources {
		errs := manifest.ReadTree(manifest.Position{File: s.file}, s.node.YNode(), func(d manifest.Document) {
			_, err := d.JSON()
			errors.As(err, &found)
		}, nil)
		if found = cmp.Or(append(errs, found)...); found != nil {
			return found
		}
	}
	return nil
}

// addLines gives each node the line of the same field as it is written. What the build has added gets its parent's line.
func (o *object) addLines(built, written *yaml.Node, line int) {
	o.lines = append(o.lines, int32(line))
	for i, n := range built.Content {
		var at, value *yaml.Node
		if built.Kind == yaml.MappingNode {
			at, value = child(written, built.Content[i&^1].Value)
		} else if at = sameItem(written, n, i); at != nil {
			value = at
		}
		if at == nil || at.Line == 0 {
			at = &yaml.Node{Line: line}
		}
		o.addLines(n, value, at.Line)
	}
}

// sameItem goes by name where there is one, since a patch may put a container before the others.
func sameItem(list, item *yaml.Node, index int) *yaml.Node {
	if list == nil || list.Kind != yaml.SequenceNode {
		return nil
	}
	if _, name := child(item, "name"); name != nil {
		found, _ := yaml.NewRNode(list).Pipe(yaml.MatchElement("name", name.Value))
		return found.YNode()
	} else if index >= len(list.Content) {
		return nil
	}
	return list.Content[index]
}

// child returns nils unless n is a mapping with the key.
func child(n *yaml.Node, name string) (key, value *yaml.Node) {
	for i := 0; n != nil && n.Kind == yaml.MappingNode && i < len(n.Content); i += 2 {
		if n.Content[i].Value == name {
			return n.Content[i], n.Content[i+1]
		}
	}
	return nil, nil
}

func (o object) tree() *yaml.Node {
	roots, _ := manifest.Trees(o.at.File, o.text) // addObject has parsed this text.
	var setLines func(n *yaml.Node)
	setLines = func(n *yaml.Node) {
		n.Line, o.lines = int(o.lines[0]), o.lines[1:]
		for _, below := range n.Content {
			setLines(below)
		}
	}
	setLines(roots[0])
	return roots[0]
}
