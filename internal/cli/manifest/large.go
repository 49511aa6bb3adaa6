package manifest

import (
	"bytes"

	"go.yaml.in/yaml/v3"
)

// fits reports whether text is small enough to parse at once. A parser takes 160 bytes for each node, however short it is,
// and makes at most two for each of these signs. Those within strings count too.
func fits(text []byte) bool {
	signs := 0
	for _, sign := range []byte(",:-?[{#") {
		signs += bytes.Count(text, []byte{sign})
	}
	return len(text) <= maxObjectBytes && signs <= maxEntries
}

func (f *file) failTooLarge(doc span) {
	f.fail(doc.content().line, "this object is larger than the limit of %d MiB or %d entries; split it into several", maxObjectBytes>>20, maxEntries)
}

// A splitter cuts the list at the top of doc, or under its "items", into lists of one item.
// The envelope is doc with that list empty, and with its other lines in place.
type splitter func(doc span, each func(part span)) (envelope []byte)

// readLargeList reads a document that is too large to parse at once. It splits it twice, since "kind" may follow "items".
func (f *file) readLargeList(doc span, split splitter, parse func(span) *yaml.Node) {
	if !mayHoldManifest(doc.text) {
		return
	}
	parts := 0
	envelope := split(doc, func(span) { parts++ })
	if parts == 0 || !fits(bytes.ReplaceAll(envelope, []byte{'\n'}, nil)) {
		f.failTooLarge(doc)
	} else if root := parse(span{envelope, doc.line}); root != nil {
		list, itemType := f.open(root, nil)
		split(doc, func(part span) {
			if !fits(part.text) {
				f.failTooLarge(part)
			} else if list != nil && !f.abandoned {
				f.readItems(parse(part), itemType)
			}
		})
	}
}

// splitYAML is the splitter for a block sequence.
func splitYAML(doc span, each func(part span)) (envelope []byte) {
	inList, indent := startsWithToken(doc.content().text, "-"), -1
	// part starts at the current item, of which length bytes have been seen.
	part, length := doc, 0
	for line := range bytes.Lines(doc.text) {
		body := bytes.TrimLeft(line, " ")
		switch depth := len(line) - len(body); {
		case !inList || len(bytes.TrimSpace(body)) == 0 || body[0] == '#':
		case startsWithToken(body, "-") && indent < 0:
			envelope, indent, part, length = append(envelope, " []"...), depth, part.from(length), 0
		case startsWithToken(body, "-") && depth == indent:
			each(span{part.text[:length], part.line})
			part, length = part.from(length), 0
		case indent < 0 || depth == 0:
			inList = false
		}
		if indent < 0 && startsWithToken(line, "items:") {
			inList = len(span{text: line[len("items:"):]}.content().text) == 0
		}
		if inList || indent < 0 {
			length += len(line)
		}
		if inList && indent >= 0 {
			line = []byte{'\n'}
		}
		envelope = append(envelope, line...)
	}
	if indent >= 0 {
		each(span{part.text[:length], part.line})
	}
	return envelope
}
