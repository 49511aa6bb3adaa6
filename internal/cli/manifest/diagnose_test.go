package manifest

import (
	"fmt"
	"strings"
	"testing"
)

func TestBrokenInput(t *testing.T) {
	const (
		quoteIt   = `invalid YAML: a value that starts with * must be quoted; write "*.example.com"`
		expansion = "1: aliases expand this document past the limit of 100 times its size or 16 MiB"
	)
	laughs := pod + "a0: &a0 [x, x]\n"
	for i := range 80 {
		laughs += fmt.Sprintf("a%d: &a%[1]d [*a%d, *a%[2]d]\n", i+1, i)
	}
	expectSummaries(t, map[string][2]string{
		"a wildcard in a list":      {pod + "---\nhosts:\n- a\n- *.example.com\n- b\n", "1 v1 Pod | 6: " + quoteIt},
		"a wildcard as a value":     {"host: *.example.com # all\n---\n" + pod, "3 v1 Pod | 1: " + quoteIt},
		"a wildcard in a flow list": {pod + "hosts: [a, *.example.com]\n", "3: " + quoteIt},
		"a wildcard in flow style":  {"{kind: A,\n hosts: [*.example.com]}\n", "2: " + quoteIt},
		"wrong indentation": {pod + "spec:\n  a:\n    b: 1\n    c: 2\n    d: 3\n   e: 4\n  f: 5\n",
			"8: invalid YAML: did not find expected key; check the indentation and quotes"},
		"a tab": {pod + "spec:\n\ta: 1\n",
			"4: invalid YAML: found character that cannot start any token; indent with spaces, not tabs"},
		"an open quote":   {pod + "a: \"x\nb: 1\nc: 2\n", "3: invalid YAML: found unexpected end of stream; close the quote"},
		"an open bracket": {pod + "a: [x\nb: 1\n", "3: invalid YAML: did not find expected ',' or ']'"},
		"no colon":        {pod + "a\n\nb: 1\n", "3: invalid YAML: could not find expected ':'"},
		"Latin-1":         {pod + "# \xfc ber\na: 1\n", "3: invalid YAML: invalid leading UTF-8 octet; save the file as UTF-8"},
		"an escape code":  {pod + "a: \x1b[0m\nb: 1\n", "3: invalid YAML: control characters are not allowed"},
		"an unknown anchor": {pod + "a: 1\nb: *x\nc: 1\n", "4: invalid YAML: unknown anchor 'x' referenced; " +
			"an anchor reaches only its own document, or its own item in a list over 4 MiB"},
		"text after a value": {"  kind: Pod\nspec: {}\n", "2: invalid YAML: did not find expected <document start>"},
		"a Helm condition": {"{{- if .Values.on }}\n" + pod + "{{- end }}\n",
			"1: invalid YAML: did not find expected node content; " + templateHint},
		"a templated version":  {"kind: Pod\napiVersion: {{ .Values.v }}\n", "2: " + templateHint},
		"no marker":            {pod + pod, `4: "kind" is given twice; put a line of "---" between objects`},
		"no kind":              {"apiVersion: v1\nKind: Pod\nmetadata: {}\n", `1: this object has no "kind"`},
		"an item with no kind": {"kind: List\nitems:\n- spec: {}\n", `3: this object has no "kind"`},
		"items as a map":       {"kind: List\nitems:\n  kind: Pod\n", `3: a List needs "items", each starting with "- "`},
		"items twice":          {"kind: List\nitems: []\nitems: []\n", `3: "items" is given twice; remove one`},
		"misspelt items":       {"kind: List\nitem: []\n", `1: a List needs "items", each starting with "- "`},
		"a bad apiVersion":     {"kind: A\napiVersion: a/b/c\n", `2: apiVersion "a/b/c" is neither VERSION nor GROUP/VERSION`},
		"JSON with no comma": {jsonPod + "\n{\n\"a\": 1\n\"b\": 2}",
			"1 v1 Pod | 3: invalid YAML: did not find expected ',' or '}'"},
		"JSON cut short": {"{\n\"a\": [1,\n2", "3: invalid YAML: did not find expected ',' or ']'"},
		"JSON with a comment": {"{\n// note\n\"kind\": \"Pod\"}",
			"2: invalid JSON: it cannot have comments; remove this one"},
		"JSON after a comment": {"// note\n" + jsonPod, "1: invalid JSON: it cannot have comments; remove this one"},
		"a Markdown fence":     {"```yaml\n" + pod + "```\n", "1: invalid YAML: found character that cannot start any token; remove the Markdown fence"},
		"a no-break space": {"apiVersion:\u00a0v1\nkind: Pod\n", "2: invalid YAML: mapping values are not allowed in this context; " +
			"line 1 has a no-break space where a plain one may be meant"},
		"a billion laughs":  {laughs, expansion},
		"an alias loop":     {pod + "a: &a [*a]\n", expansion},
		"a huge object":     {pod + "a: " + strings.Repeat("x", maxObjectBytes), "1: this object is larger than the limit of 4 MiB or 300000 entries; split it into several"},
		"a huge other file": {"a: " + strings.Repeat("x", maxObjectBytes), ""},
	})
}
