package manifest

import (
	"fmt"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"
	"k8s.io/apimachinery/pkg/runtime/schema"
)

// Document is one object.
type Document struct {
	Position
	// GVK has no group or version if the object has no apiVersion.
	GVK  schema.GroupVersionKind
	root *yaml.Node
}

// At finds a field such as "spec.rules[0].host" or "metadata.annotations[a.b/c]",
// or else the deepest part of that path which exists.
func (d Document) At(field string) Position {
	_, line := d.find(field)
	return d.onLine(line)
}

// find returns the value of a field, or nil, and the line of the deepest part of its path which exists.
func (d Document) find(path string) (n *yaml.Node, line int) {
	for n, line = d.root, d.Line; path != ""; {
		var step string
		step, path = nextStep(path)
		if i, err := strconv.Atoi(step); err == nil && i >= 0 && i < len(itemsOf(n)) {
			n, line = resolve(n.Content[i]), n.Content[i].Line
		} else if e := lookUp(n, step); e.key != nil {
			n, line = e.value, e.key.Line
		} else {
			return nil, line
		}
	}
	return n, line
}

func nextStep(path string) (step, rest string) {
	if inside, ok := strings.CutPrefix(path, "["); ok {
		step, rest, _ = strings.Cut(inside, "]")
	} else if end := strings.IndexAny(path, ".["); end >= 0 {
		step, rest = path[:end], path[end:]
	} else {
		step = path
	}
	return step, strings.TrimPrefix(rest, ".")
}

// Stdin is the name of standard input in a Position.
const Stdin = "stdin"

// Position is a place in the input. Line counts from 1; 0 means the whole file.
type Position struct {
	File string
	Line int
	// Overlay is what the object was built for. It is empty for a file that is applied as it is.
	Overlay string
}

func (p Position) String() string {
	if p.Line == 0 {
		return p.File
	}
	return p.File + ":" + strconv.Itoa(p.Line)
}

func (p Position) onLine(line int) Position { return Position{p.File, line, p.Overlay} }

func (p Position) errorf(format string, args ...any) *Error {
	return &Error{p, fmt.Sprintf(format, args...)}
}

// Error is input that could not be read.
type Error struct {
	Position
	Problem string
}

func (e *Error) Error() string { return e.Position.String() + ": " + e.Problem }

// Invalid returns an *Error on the field's line, which begins with the field's name.
func (d Document) Invalid(field, format string, args ...any) error {
	return d.At(field).errorf("%s: %s", field, fmt.Sprintf(format, args...))
}

// node is the value of a field as At names it, or nil.
func (d Document) node(path string) *yaml.Node {
	n, _ := d.find(path)
	return n
}

// Has reports whether the field is set to something other than null.
func (d Document) Has(field string) bool {
	n := d.node(field)
	return n != nil && !isNull(n)
}

// Text is the value of a scalar field, or else empty.
func (d Document) Text(field string) string { return text(d.node(field)) }

// Keys are those of a mapping.
func (d Document) Keys(mapping string) (keys []string) {
	for _, e := range entries(d.node(mapping)) {
		keys = append(keys, e.key.Value)
	}
	return keys
}

// Embedded returns the type of each whole object inside the document. It skips a reference to an object, which has no spec.
func (d Document) Embedded() (all []schema.GroupVersionKind) {
	walkNodes(d.root, func(n *yaml.Node) {
		if n != d.root && field(n, "spec") != nil {
			all = append(all, schema.FromAPIVersionAndKind(text(field(n, "apiVersion")), text(field(n, "kind"))))
		}
	})
	return all
}
