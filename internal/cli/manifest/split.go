package manifest

import (
	"bytes"
	"iter"
)

// span is a piece of a file and the line that it starts on.
type span struct {
	text []byte
	line int
}

// from drops the first n bytes.
func (s span) from(n int) span {
	return span{s.text[n:], s.line + bytes.Count(s.text[:n], []byte{'\n'})}
}

// documents cuts text at document markers, so that each part is parsed, and
// fails, alone. A byte order mark also cuts: it is where cat joined two files.
func documents(text []byte) iter.Seq[span] {
	return func(yield func(span) bool) {
		rest, length := span{text, 1}, 0
		for line := range bytes.Lines(text) {
			marker := markerLength(line)
			if marker == 0 {
				length += len(line)
				continue
			}
			if !yield(span{rest.text[:length], rest.line}) {
				return
			}
			rest, length = rest.from(length+marker), len(line)-marker
		}
		yield(rest)
	}
}

// markerLength is the length of the document marker, directive or byte order mark that starts the line.
func markerLength(line []byte) int {
	rest := line
	for bytes.HasPrefix(rest, []byte(bom)) {
		rest = rest[len(bom):]
	}
	switch {
	case startsWithToken(rest, "---"), startsWithToken(rest, "..."):
		rest = rest[3:]
	case startsWithToken(rest, "%YAML"):
		rest = nil
	}
	return len(line) - len(rest)
}

func startsWithToken(line []byte, token string) bool {
	rest, ok := bytes.CutPrefix(line, []byte(token))
	return ok && (len(rest) == 0 || bytes.ContainsAny(rest[:1], " \n\t"))
}

// content drops leading space, comments and byte order marks.
func (s span) content() span {
	rest := s.text
	for {
		rest = bytes.TrimLeft(rest, " \t\n"+bom)
		if len(rest) == 0 || rest[0] != '#' {
			return s.from(len(s.text) - len(rest))
		}
		_, rest, _ = bytes.Cut(rest, []byte{'\n'})
	}
}
