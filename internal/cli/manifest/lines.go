package manifest

import (
	"fmt"
	"strconv"
	"strings"
	"unique"

	"go.yaml.in/yaml/v3"
)

// Lines says where the fields of a document are. It takes far less memory than the Document, so one can be kept for every object.
type Lines struct {
	Position
	// outline has a row for each field, with its children after it: the depth, the quoted key or index, and the
	// distance from the document's first line. Documents of the same layout share it.
	outline unique.Handle[string]
}

// Lines is for a caller that learns only later which fields it will report.
func (d Document) Lines() Lines {
	var outline strings.Builder
	var add func(n *yaml.Node, depth int)
	add = func(n *yaml.Node, depth int) {
		for _, e := range entries(n) {
			fmt.Fprintf(&outline, "%d %q %d\n", depth, e.key.Value, e.key.Line-d.Line)
			add(e.value, depth+1)
		}
		for i, item := range itemsOf(n) {
			fmt.Fprintf(&outline, "%d \"%d\" %d\n", depth, i, item.Line-d.Line)
			add(resolve(item), depth+1)
		}
	}
	add(d.root, 0)
	return Lines{d.Position, unique.Make(outline.String())}
}

// At finds a field as Document.At does.
func (l Lines) At(field string) Position {
	at, rest := l.Position, "\n"+l.outline.Value()
	for depth := 0; field != ""; depth++ {
		var step string
		step, field = nextStep(field)
		row := fmt.Sprintf("\n%d %q ", depth, step)
		found := strings.LastIndex(rest, row) // Of equal keys, the last one counts.
		if found < 0 {
			break
		}
		rest = rest[found+len(row):]
		distance, _ := strconv.Atoi(rest[:strings.IndexByte(rest, '\n')])
		at.Line = l.Line + distance
		rest, _, _ = strings.Cut(rest, fmt.Sprintf("\n%d ", depth))
		rest += "\n"
	}
	return at
}
