package manifest

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"

	"go.yaml.in/yaml/v3"
)

// readJSON reads a stream of JSON values. The YAML parser cannot: it refuses
// streams and some escapes, and would hold all of a List in memory.
func (f *file) readJSON(rest span) {
	for len(rest.text) > 0 && !f.abandoned {
		value, ok := firstValue(rest)
		if !ok {
			f.readAlmostJSON(rest)
			return
		}
		f.readJSONValue(value)
		rest = rest.from(len(value.text)).content()
	}
}

// firstValue reports false unless s starts with a valid JSON value.
func firstValue(s span) (span, bool) {
	// A decoder would copy the value, and a file that is one List may be 512 MiB.
	if json.Valid(s.text) {
		return span{bytes.TrimRight(s.text, " \t\n"), s.line}, true
	}
	decoder := json.NewDecoder(bytes.NewReader(s.text))
	err := decoder.Decode(&ignored{})
	return span{s.text[:decoder.InputOffset()], s.line}, err == nil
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
	if !meantAsJSON || !comment && isYAML(rest.text) {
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

func isYAML(text []byte) bool {
	if !Fits(text) {
		return false
	}
	_, err := decodeYAML(bytes.NewReader(text))
	return err == nil
}

func jsonNode(value span) *yaml.Node { return newJSONParser(value).node() }

// readJSONValue reads a valid value. A large list is parsed one entry at a time.
func (f *file) readJSONValue(value span) {
	if Fits(value.text) {
		f.readTree(tree{root: jsonNode(value)})
		return
	}
	if !mayHoldManifest(value.text) {
		return
	}
	switch root, list := newJSONParser(value).envelope(); {
	case list.size == 0 || len(value.text)-list.size > maxObjectBytes:
		if field(root, "kind") != nil {
			f.failTooLarge(value.line)
		}
	case len(list.items) > maxObjects:
		f.failTooLong(value.line)
	default:
		f.readTree(tree{root, list.items, jsonNode})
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

// jsonList is an array whose items are not parsed yet.
type jsonList struct {
	// items has at most one more than maxObjects.
	items []span
	// size is that of the whole array in bytes, and 0 if there is none.
	size int
}

func (p *jsonParser) list() (list jsonList) {
	p.unread()
	start := p.counted
	for p.token(); p.decoder.More(); {
		if item := p.skip(); len(list.items) <= maxObjects {
			list.items = append(list.items, item)
		}
	}
	p.token()
	list.size = int(p.decoder.InputOffset()) - start
	return list
}

// envelope parses only the "kind" and "apiVersion" of a large value. The list is
// the value itself if that is an array, or else its "items".
func (p *jsonParser) envelope() (root *yaml.Node, list jsonList) {
	root = &yaml.Node{Kind: yaml.SequenceNode, Line: p.line}
	if p.text[0] == '[' {
		return root, p.list()
	}
	if p.token() != json.Delim('{') {
		return root, list
	}
	root.Kind = yaml.MappingNode
	for p.decoder.More() {
		key := p.node()
		switch value := p.unread(); {
		case key.Value == "items" && value.text[0] == '[':
			list = p.list()
			root.Content = append(root.Content, key, &yaml.Node{Kind: yaml.SequenceNode, Line: value.line})
		case (key.Value == "kind" || key.Value == "apiVersion") && value.text[0] == '"':
			root.Content = append(root.Content, key, p.node())
		default:
			p.skip()
		}
	}
	return root, list
}

// ignored accepts any JSON value and keeps none of it.
type ignored struct{}

func (*ignored) UnmarshalJSON([]byte) error { return nil }
