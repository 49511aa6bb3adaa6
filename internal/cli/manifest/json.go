package manifest

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"go.yaml.in/yaml/v3"
)

// readJSON reads a stream of JSON values. The YAML parser cannot: it refuses
// streams and some escapes, and would hold all of a List in memory.
func (f *file) readJSON(rest span) {
	for len(rest.text) > 0 && !f.abandoned {
		value := rest
		// A decoder copies the value, so it is spared a file that is one List.
		if !json.Valid(rest.text) {
			decoder := json.NewDecoder(bytes.NewReader(rest.text))
			if decoder.Decode(&ignored{}) != nil {
				f.readAlmostJSON(rest)
				return
			}
			value.text = rest.text[:decoder.InputOffset()]
		}
		f.readJSONValue(value)
		rest = rest.from(len(value.text)).content()
	}
}

// readAlmostJSON reads rest as YAML in flow style, or reports why it is not JSON.
func (f *file) readAlmostJSON(rest span) {
	err := json.Unmarshal(rest.text, &ignored{})
	offset := 0
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		offset = max(int(syntax.Offset)-1, 0)
	}
	// YAML would take a comment for part of the next key.
	comment := rest.text[offset] == '/'
	opening := bytes.TrimLeft(rest.text, "[{ \t\n")
	meantAsJSON := comment || bytes.HasPrefix(opening, []byte{'"'})
	if meantAsJSON && !comment && Fits(rest.text) {
		_, notYAML := decodeYAML(bytes.NewReader(rest.text))
		meantAsJSON = notYAML != nil
	}
	if !meantAsJSON {
		f.readYAML(rest)
		return
	}
	switch line := rest.from(offset).line; {
	case f.isOtherProgramsFile(rest), !comment && f.readAsTemplate(rest):
	case !comment:
		f.fail(line, "invalid JSON: %v", err)
	// Settings files such as tsconfig.json have comments, and are not manifests.
	case f.named || mayHoldManifest(rest.text):
		f.fail(line, "invalid JSON: it cannot have comments; remove this one")
	}
}

func jsonNode(value span) *yaml.Node { return newJSONParser(value).node() }

// readJSONValue reads a valid value. A large one with no list and no kind, such as a schema, is skipped.
func (f *file) readJSONValue(value span) {
	var head struct{ Kind *ignored }
	if Fits(value.text) {
		f.readTree(tree{root: jsonNode(value)})
	} else if envelope, items := splitJSON(value); items == nil && (json.Unmarshal(value.text, &head) != nil || head.Kind == nil) {
		return
	} else if f.isLargeList(value, envelope, items) {
		f.readTree(tree{jsonNode(envelope), items, jsonNode})
	}
}

// jsonParser builds nodes with line numbers. Its text must be valid JSON, so it
// ignores the decoder's errors.
type jsonParser struct {
	decoder *json.Decoder
	text    []byte
	// line is the line of text[counted].
	line, counted int
}

func newJSONParser(value span) *jsonParser {
	decoder := json.NewDecoder(bytes.NewReader(value.text))
	decoder.UseNumber()
	return &jsonParser{decoder: decoder, text: value.text, line: value.line}
}

// unread returns the text from the next token on.
func (p *jsonParser) unread() span {
	rest := bytes.TrimLeft(p.text[p.decoder.InputOffset():], " \t\n,:")
	start := len(p.text) - len(rest)
	p.line += bytes.Count(p.text[p.counted:start], []byte{'\n'})
	p.counted = start
	return span{rest, p.line}
}

func (p *jsonParser) token() json.Token {
	token, _ := p.decoder.Token()
	return token
}

// node parses the next value.
func (p *jsonParser) node() *yaml.Node {
	n := &yaml.Node{Kind: yaml.ScalarNode, Line: p.unread().line}
	switch token := p.token().(type) {
	case json.Delim:
		for p.decoder.More() {
			n.Content = append(n.Content, p.node())
		}
		p.token()
		n.Kind = yaml.SequenceNode
		if token == '{' {
			n.Kind = yaml.MappingNode
		}
	case string:
		n.Tag, n.Style, n.Value = "!!str", yaml.DoubleQuotedStyle, token
	case nil:
		n.Tag, n.Value = "!!null", "null"
	default:
		n.Value = fmt.Sprint(token)
		n.Tag = n.ShortTag()
	}
	return n
}

// skip returns the text of the next value without building nodes.
func (p *jsonParser) skip() span {
	value := p.unread()
	_ = p.decoder.Decode(&ignored{})
	value.text = p.text[p.counted:p.decoder.InputOffset()]
	return value
}

// splitJSON does for a valid JSON value what splitList does for YAML.
func splitJSON(value span) (envelope span, items []span) {
	p := newJSONParser(value)
	if value.text[0] == '{' {
		p.token()
		for p.decoder.More() && (p.token() != "items" || p.unread().text[0] != '[') {
			p.skip()
		}
	}
	if p.token() != json.Delim('[') {
		return value, nil
	}
	first := p.unread()
	for p.decoder.More() && len(items) <= maxObjects {
		items = append(items, p.skip())
	}
	head, tail := value.text[:len(value.text)-len(first.text)], p.unread()
	return span{slices.Concat(head, bytes.Repeat([]byte{'\n'}, tail.line-first.line), tail.text), value.line}, items
}

// ignored accepts any JSON value and keeps none of it.
type ignored struct{}

func (*ignored) UnmarshalJSON([]byte) error { return nil }
