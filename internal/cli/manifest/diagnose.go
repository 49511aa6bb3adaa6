package manifest

import (
	"bytes"
	"fmt"
	"io"
	"regexp"
	"sort"
	"strings"
)

const templateHint = `this looks like an unrendered template; render it first, as in "helm template CHART | hostfence check -f -"`

var (
	parserMessage = regexp.MustCompile(`(?s)^(?:yaml: )?(?:line \d+: )?(.*)`)
	bareWildcard  = regexp.MustCompile(`(?:^\s*|[-:]\s+|[\[,]\s*)(\*[^\s,\]}]*)`)
	templateOpen  = regexp.MustCompile(`(?m)^[^#"'\n]*\{\{`)
)

// diagnose turns the parser's error into the line at fault, the cause and, for
// the usual mistakes, the fix.
func diagnose(doc span, err error) (line int, problem string) {
	cause := parserMessage.FindStringSubmatch(err.Error())[1]
	fault := doc.from(faultOffset(doc.text))
	source, _, _ := bytes.Cut(fault.text, []byte{'\n'})
	problem = "invalid YAML: " + cause
	indent := source[:len(source)-len(bytes.TrimLeft(source, " \t"))]
	wildcard := bareWildcard.FindSubmatch(source)
	template := templateOpen.FindIndex(doc.text)
	noBreak := bytes.IndexRune(doc.text, '\u00a0')

	switch {
	case wildcard != nil && strings.Contains(cause, "alphabetic or numeric"):
		problem = fmt.Sprintf("invalid YAML: a value that starts with * must be quoted; write %q", wildcard[1])
	case template != nil && doc.from(template[0]).line <= fault.line, bytes.Contains(source, []byte("{{")):
		problem += "; " + templateHint
	case bytes.HasPrefix(source, []byte("```")):
		problem += "; remove the Markdown fence"
	case noBreak >= 0 && doc.from(noBreak).line <= fault.line:
		problem += fmt.Sprintf("; line %d has a no-break space where a plain one may be meant", doc.from(noBreak).line)
	case bytes.ContainsRune(indent, '\t'):
		problem += "; indent with spaces, not tabs"
	case strings.Contains(cause, "UTF-8"), bytes.IndexByte(doc.text, 0) >= 0:
		problem += "; save the file as UTF-8"
	case strings.Contains(cause, "unknown anchor"):
		problem += fmt.Sprintf("; an anchor reaches only its own document, or its own item in a list over %d MiB", maxObjectBytes>>20)
	case strings.Contains(cause, "unexpected end of stream"):
		problem += "; close the quote"
	case strings.Contains(cause, "expected key"), strings.Contains(cause, "expected '-'"):
		problem += "; check the indentation and quotes"
	}
	return fault.line, problem
}

// faultOffset finds the line at fault: the last line of the shortest prefix that gives
// the same error as all of text. The parser itself names only the start of the enclosing
// block, the line before that, or no line.
func faultOffset(text []byte) int {
	failureUpTo := func(offset int) string {
		restOfLine, _, _ := bytes.Cut(text[offset:], []byte{'\n'})
		// The parser words errors on the first line differently, so start with an empty line.
		_, err := decodeYAML(io.MultiReader(strings.NewReader("\n"), bytes.NewReader(text[:min(offset+len(restOfLine)+1, len(text))])))
		return fmt.Sprint(err)
	}
	whole := failureUpTo(len(text))
	return sort.Search(len(text)-1, func(offset int) bool { return failureUpTo(offset) == whole })
}
