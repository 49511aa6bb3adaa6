package manifest

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"go.yaml.in/yaml/v3"
)

// readJSON reads a stream of JSON values. The YAML parser cannot: it refuses streams and some escapes.
func (f *file) readJSON(rest span) {
	for len(rest.text) > 0 && !f.abandoned {
		value := rest
		// The first character that is out of place starts the next value, or is a mistake.
		if syntax, found := errors.AsType[*json.SyntaxError](json.Unmarshal(rest.text, &struct{}{})); found {
			if value.text = rest.text[:syntax.Offset-1]; !json.Valid(value.text) {
				f.readAlmostJSON(rest, rest.from(len(value.text)), syntax)
				return
			}
		}
		if fits(value.text) {
			f.readTree(parseJSON(value), nil)
		} else if isObjectOrList(value.text) {
			f.readLargeList(value, splitJSON, parseJSON)
		}
		rest = rest.from(len(value.text)).content()
	}
}

// isObjectOrList is false for other valid JSON, such as a schema.
func isObjectOrList(value []byte) bool {
	var head struct {
		Kind  string
		Items []struct{}
	}
	_ = json.Unmarshal(value, &head) // It passes over a value of the wrong type.
	return value[0] == '[' || head.Kind != "" || head.Items != nil
}

// readAlmostJSON reads doc as YAML in flow style, as kubectl does. YAML would take a comment for part of the next key.
func (f *file) readAlmostJSON(doc, fault span, err error) {
	switch comment := fault.text[0] == '/'; {
	case !comment && fits(doc.text):
		f.readYAML(doc)
	case !comment && !f.isOtherProgramsFile(doc):
		f.fail(fault.line, "invalid JSON: %v", err)
	case f.named || mayHoldManifest(doc.text): // Settings such as tsconfig.json have comments, and are not manifests.
		f.fail(fault.line, "invalid JSON: it cannot have comments; remove this one")
	}
}

// jsonParser builds nodes with line numbers. Its text must be valid JSON, so it ignores the decoder's errors.
type jsonParser struct {
	*json.Decoder
	text []byte
	rest span
}

func newJSONParser(value span) *jsonParser {
	p := &jsonParser{json.NewDecoder(bytes.NewReader(value.text)), value.text, value}
	p.UseNumber()
	return p
}

func parseJSON(value span) *yaml.Node { return newJSONParser(value).node() }

// unread returns the text from the next token on.
func (p *jsonParser) unread() span {
	p.rest = p.rest.from(len(p.rest.text) - len(bytes.TrimLeft(p.text[p.InputOffset():], " \t\n,:")))
	return p.rest
}

func (p *jsonParser) token() json.Token {
	token, _ := p.Token()
	return token
}

// node parses the next value.
func (p *jsonParser) node() *yaml.Node {
	n := &yaml.Node{Kind: yaml.ScalarNode, Line: p.unread().line}
	switch token := p.token().(type) {
	case json.Delim:
		for p.More() {
			n.Content = append(n.Content, p.node())
		}
		if n.Kind = yaml.SequenceNode; p.token() == json.Delim('}') {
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
func (p *jsonParser) skip() []byte {
	start := len(p.text) - len(p.unread().text)
	_ = p.Decode(&struct{}{})
	return p.text[start:p.InputOffset()]
}

// splitJSON is the splitter for a valid JSON value.
func splitJSON(value span, each func(part span)) (envelope []byte) {
	p := newJSONParser(value)
	if value.text[0] == '{' {
		p.token()
		for p.More() && (p.token() != "items" || p.unread().text[0] != '[') {
			p.skip()
		}
	}
	if p.token() != json.Delim('[') {
		return value.text
	}
	first := p.unread()
	for p.More() {
		line := p.unread().line
		each(span{slices.Concat([]byte("["), p.skip(), []byte("]")), line})
	}
	head, tail := value.text[:len(value.text)-len(first.text)], p.unread()
	return slices.Concat(head, bytes.Repeat([]byte{'\n'}, tail.line-first.line), tail.text)
}
