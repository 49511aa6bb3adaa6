package manifest

import (
	"fmt"
	"strings"
	"testing"
)

// A list past maxObjectBytes is parsed item by item, and must read like a small one.
func TestLargeLists(t *testing.T) {
	padding := strings.Repeat("x", maxObjectBytes/2)
	item := "- apiVersion: v1\n  kind: Pod\n  x: [" + padding + "]\n"
	indented := "  " + strings.ReplaceAll(item, "\n ", "\n   ")
	jsonItem := `{"apiVersion": "v1", "kind": "Pod", "x": "` + padding + `"}`
	tiny := strings.Repeat("0,", maxEntries)
	const tooLarge = ": this object is larger than the limit of 4 MiB or 300000 entries; split it into several"
	expectSummaries(t, map[string][2]string{
		"as kubectl prints it": {"apiVersion: v1\nitems:\n" + item + "# note\n\n" + item + "kind: List\n", "3 v1 Pod | 8 v1 Pod"},
		"indented":             {"kind: List\nitems: # all\n\n" + indented + indented, "4 v1 Pod | 7 v1 Pod"},
		"a YAML array":         {"# note\n" + item + item, "2 v1 Pod | 5 v1 Pod"},
		"a broken item": {"kind: List\nitems:\n" + item + "- a: b: c\n" + item,
			"3 v1 Pod | 7 v1 Pod | 6: invalid YAML: mapping values are not allowed in this context"},
		"a stray line":          {"kind: List\nitems:\n" + indented + indented + " a: b\n", "3 v1 Pod | 9: invalid YAML: did not find expected <document start>"},
		"a huge item":           {"kind: List\nitems:\n" + item + "- a: " + padding + padding, "3 v1 Pod | 6" + tooLarge},
		"a misspelt List":       {"apiVersion: v1\nkind: list\nitems:\n" + item + item, "1 v1 list | 4 v1 Pod | 7 v1 Pod"},
		"a typed list":          {"apiVersion: a/v1\nitems:\n- x: " + padding + "\n- x: " + padding + "\nkind: AList\n", "3 a/v1 A | 4 a/v1 A"},
		"JSON cut short":        {"[" + jsonItem + ",\n" + jsonItem, "2: invalid JSON: unexpected end of JSON input"},
		"JSON":                  {"{\"items\": [\n" + jsonItem + ",\n" + jsonItem + "\n], \"kind\": \"List\"}\n" + jsonPod, "2 v1 Pod | 3 v1 Pod | 5 v1 Pod"},
		"a JSON array":          {"[" + jsonItem + ",\n" + jsonItem + "]", "1 v1 Pod | 2 v1 Pod"},
		"a huge JSON item":      {"[" + jsonPod + ",\n\"" + padding + padding + "\"]", "1 v1 Pod | 2" + tooLarge},
		"tiny nodes":            {pod + "x: [" + tiny + "0]", "1" + tooLarge},
		"tiny nodes in JSON":    {`{"apiVersion": "v1", "kind": "Pod", "x": [` + tiny + "0]}", "1" + tooLarge},
		"tiny nodes in an item": {"kind: List\nitems:\n- x: [" + tiny + "0]\n- " + jsonPod, "4 v1 Pod | 3" + tooLarge},
		"a huge JSON schema":    {`{"properties": {"apiVersion": "` + padding + padding + `"}}`, ""},
		"JSON items twice":      {"{\"kind\": \"List\", \"items\": [\n" + jsonItem + ",\n" + jsonItem + "],\n\"items\": []}", `4: "items" is given twice; remove one`},
		"huge JSON":             {`{"apiVersion": "v1", "kind": "Pod", "x": "` + padding + padding + `"}`, "1" + tooLarge},
	})
}

func BenchmarkRead(b *testing.B) {
	const (
		objects  = 100_000
		yamlItem = "apiVersion: networking.k8s.io/v1\nkind: Ingress\nmetadata:\n  name: web\nspec:\n  rules:\n  - host: a.example.com\n"
		jsonItem = `{"apiVersion":"networking.k8s.io/v1","kind":"Ingress","metadata":{"name":"web"},"spec":{"rules":[{"host":"a.example.com"}]}}`
	)
	for _, shape := range []struct{ name, frame, item string }{
		{"documents", "%s", "---\n" + yamlItem},
		{"YAML list", "items:\n%skind: List\n", "- " + strings.ReplaceAll(yamlItem, "\n", "\n  ") + "\n"},
		{"JSON list", `{"items":[%snull],"kind":"List"}`, jsonItem + ",\n"},
	} {
		b.Run(shape.name, func(b *testing.B) {
			input := fmt.Sprintf(shape.frame, strings.Repeat(shape.item, objects))
			b.SetBytes(int64(len(input)))
			for b.Loop() {
				read := 0
				NewInput([]string{"-"}, strings.NewReader(input)).Read(func(d Document) {
					if _, err := d.JSON(); err == nil {
						read++
					}
				})
				if read != objects {
					b.Fatalf("read %d objects", read)
				}
			}
		})
	}
}

func TestFloodsAreCutShort(t *testing.T) {
	list := func(kind string, items int) string {
		return `{"apiVersion": "v1", "kind": "` + kind + `", "items": [` + strings.Repeat("{}, ", items-1) + "{}]}"
	}
	const tooMany = ": this file has more than the limit of 1000 errors, so the rest of it was not read"
	for name, c := range map[string]struct {
		input           string
		objects, errors int
		last            string
	}{
		"a long JSON list":            {list("List", maxEntries), 0, maxErrors + 1, "stdin:1" + tooMany},
		"a long YAML list":            {"apiVersion: v1\nkind: List\nitems:\n" + strings.Repeat("- {}\n", maxEntries), 0, maxErrors + 1, "stdin:1004" + tooMany},
		"as many errors as the limit": {list("List", maxErrors) + jsonPod, 1, maxErrors, `stdin:1: this object has no "kind"`},
		"more errors":                 {list("List", 2*maxErrors) + jsonPod + "\n---\n" + pod, 0, maxErrors + 1, "stdin:1" + tooMany},
		"too many objects": {strings.Repeat(list("PodList", 1000)+"\n---\n", maxObjects/1000) + pod + "---\n" + pod, maxObjects, 1,
			"stdin:1001: this file has more than the limit of 500000 objects, so the rest of it was not read"},
	} {
		t.Run(name, func(t *testing.T) {
			objects := 0
			errs := NewInput([]string{"-"}, strings.NewReader(c.input)).Read(func(Document) { objects++ })
			if objects != c.objects || len(errs) != c.errors {
				t.Fatalf("got %d objects and %d errors, want %d and %d", objects, len(errs), c.objects, c.errors)
			}
			if got := errs[len(errs)-1].Error(); got != c.last {
				t.Errorf("got  %s\nwant %s", got, c.last)
			}
		})
	}
}

type endless struct{}

func (endless) Read(p []byte) (int, error) { return len(p), nil }

func TestEndlessInputEndsAtTheLimit(t *testing.T) {
	const want = "[stdin: larger than the limit of 480 MiB; split it into several files]"
	if got := fmt.Sprint(NewInput([]string{"-"}, endless{}).Read(nil)); got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}
