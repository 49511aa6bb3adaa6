package manifest

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	kubectlyaml "sigs.k8s.io/yaml"
)

func withDocument(t *testing.T, input string, use func(Document)) {
	t.Helper()
	visits := 0
	errs := NewInput([]string{"-"}, strings.NewReader(input)).Read(func(d Document) { visits++; use(d) })
	if visits != 1 || len(errs) > 0 {
		t.Fatalf("%q: %d objects, errors %v", input, visits, errs)
	}
}

func expectJSON(t *testing.T, input string, want []byte) {
	t.Helper()
	withDocument(t, input, func(d Document) {
		got, err := d.JSON()
		var gotValue, wantValue any
		if err != nil || json.Unmarshal(got, &gotValue) != nil || json.Unmarshal(want, &wantValue) != nil ||
			!cmp.Equal(gotValue, wantValue) {
			t.Errorf("%q:\ngot  %s, %v\nwant %s", input, got, err, want)
		}
	})
}

func TestJSONIsWhatKubectlSends(t *testing.T) {
	for _, body := range []string{
		"a: [yes, No, on, OFF, y, n, true, False, 'yes', \"no\", !!str on, !!bool yes, yEs]",
		"a: [1, -1, +1, 010, 0o10, 0x1F, 0b11, 1_000, 08, 1.0, 1.10, 1e3, .5, 1:30, 1.2.3, 18446744073709551615]",
		"a: [~, null, Null, '', 2024-01-02, 2024-01-02T03:04:05Z, !!binary aGk=, !custom x, <<]\nb:",
		"80: a\non: b\n1.5: c",
		"a: |\n  yes\nb: >-\n  no\nc: \"\\e\\t\\\"é😀\\\\\"",
		"a: &a {p: 1, q: 1}\nb: &b {q: 2, r: 2}\nc: {<<: [*a, *b], p: 3}\nd: *b",
		"a: [-0.0, 1e21, !!float 1, !!int '2', '<<', 'a: b', ' x ', \"\\L\\N\\uFEFF\\0\"] # note\n'<<': 1\nb: x, [y] ?\nc: |2+\n   x\n\nd: p\n\n  q",
		strings.Repeat("k", 200) + ": {}\na: []",
		"a: &a {p: 1}\nb: &b {p: 2, <<: *a}\nc: {<<: *b}",
	} {
		want, err := kubectlyaml.YAMLToJSON([]byte(pod + body))
		if err != nil {
			t.Fatal(err)
		}
		expectJSON(t, pod+body, want)
	}
}

func TestJSONKeepsJSON(t *testing.T) {
	const input = `{"apiVersion":"v1","kind":"Pod","<<":[true,null,-1.5e3,0,"yes","\ud83d\ude00\/\"]",{},[]]}`
	expectJSON(t, input, []byte(input))
}

func TestJSONOfAnItemHasTheTypeOfItsList(t *testing.T) {
	expectJSON(t, "apiVersion: a/v1\nkind: AList\nitems: [{x: 1}]", []byte(`{"apiVersion":"a/v1","kind":"A","x":1}`))
	expectJSON(t, `{"apiVersion": "a/v1", "kind": "AList", "items": [{"x": 1}]}`, []byte(`{"apiVersion":"a/v1","kind":"A","x":1}`))
}

func TestAnItemMayUseAnAnchorOfAnotherItem(t *testing.T) {
	const input = "apiVersion: a/v1\nkind: AList\nitems:\n- spec: &s {p: yes}\n- spec: {<<: *s, q: *s}\n"
	var got []string
	errs := NewInput([]string{"-"}, strings.NewReader(input)).Read(func(d Document) {
		data, err := d.JSON()
		if err != nil {
			t.Error(err)
		}
		got = append(got, string(data))
	})
	want := []string{
		`{"apiVersion":"a/v1","kind":"A","spec":{"p":true}}`,
		`{"apiVersion":"a/v1","kind":"A","spec":{"p":true,"q":{"p":true}}}`,
	}
	if diff := cmp.Diff(want, got); diff != "" || len(errs) > 0 {
		t.Error(diff, errs)
	}
}

func TestJSONErrors(t *testing.T) {
	for input, want := range map[string]string{
		pod + "a:\n  b: 1\n  b: 2":                           `stdin:5: "b" is given twice, first on line 4; remove one`,
		"{\"kind\":\"A\",\"b\":1,\n\"\\u0062\":2}":           `stdin:2: "b" is given twice, first on line 1; remove one`,
		pod + "a: {{ .Values.a }}":                           "stdin:3: " + templateHint,
		pod + "[a]: b":                                       "stdin:3: a key must be a string",
		pod + "<<: {a: 1, a: 2}":                             `stdin:3: "a" is given twice, first on line 3; remove one`,
		pod + "a: [" + strings.Repeat("0,", maxValues) + "]": "stdin:1: this object has more than the limit of 100000 values; split it into several",
		pod + "<<: 1":                                        `stdin:3: "<<" takes a map or a list of maps`,
		pod + "a: .inf":                                      `stdin:3: ".inf" is not a valid float in JSON; quote it if it is text`,
	} {
		withDocument(t, input, func(d Document) {
			if _, err := d.JSON(); err == nil || err.Error() != want {
				t.Errorf("got %v, want %s", err, want)
			}
		})
	}
}

func TestAt(t *testing.T) {
	for _, input := range []string{`# note
---
kind: Ingress
metadata:
  annotations:
    a.b/c: x
spec:
  rules:
  - http: {}
    host: a
  - host: b
`, `

{"kind": "Ingress",
"metadata": {
  "annotations": {
    "a.b/c": "x"}},
"spec": {
  "rules": [
    {"http": {},
     "host": "a"},
    {"host": "b"}]}}
`} {
		withDocument(t, input, func(d Document) {
			for path, want := range map[string]int{
				"": 3, "status": 3, "metadata.annotations[a.b/c]": 6, "metadata.annotations[z]": 5,
				"spec.rules[0].host": 10, "spec.rules[1].host": 11, "spec.rules[0].tls": 9,
				"spec.rules[2].host": 8, "spec.rules[-1]": 8, "kind.x": 3,
			} {
				if got := d.At(path); got != (Position{File: "stdin", Line: want}) {
					t.Errorf("%s: got %s, want line %d", path, got, want)
				}
			}
		})
	}
}
