package manifest

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
)

const (
	pod     = "apiVersion: v1\nkind: Pod\n"
	jsonPod = `{"apiVersion": "v1", "kind": "Pod"}`
)

// summary lists the objects that Read visits, then its errors.
func summary(paths []string, stdin string) (lines []string) {
	errs := NewInput(paths, strings.NewReader(stdin)).Read(func(d Document) {
		lines = append(lines, fmt.Sprintf("%s %s %s", d.Position, d.GVK.GroupVersion(), d.GVK.Kind))
	})
	for _, err := range errs {
		lines = append(lines, err.Error())
	}
	return lines
}

// expectSummaries compares each input's summary, less the name "stdin", with its lines joined by " | ".
func expectSummaries(t *testing.T, cases map[string][2]string) {
	t.Helper()
	for name, c := range cases {
		t.Run(name, func(t *testing.T) {
			lines := summary([]string{"-"}, c[0])
			if got := strings.ReplaceAll(strings.Join(lines, " | "), "stdin:", ""); got != c[1] {
				t.Errorf("got  %s\nwant %s", got, c[1])
			}
		})
	}
}

func TestLayouts(t *testing.T) {
	expectSummaries(t, map[string][2]string{
		"empty input":            {"", ""},
		"empty documents":        {"---\n# note\n---\n" + pod + "...\n--- # x\n\n" + pod + "---", "4 v1 Pod | 9 v1 Pod"},
		"a directive":            {"%YAML 1.2\n---\n" + pod, "3 v1 Pod"},
		"CRLF":                   {strings.ReplaceAll(pod+"---\n"+pod, "\n", "\r\n"), "1 v1 Pod | 4 v1 Pod"},
		"CR":                     {strings.ReplaceAll(pod+"---\n"+pod, "\n", "\r"), "1 v1 Pod | 4 v1 Pod"},
		"BOMs after cat":         {bom + pod + bom + "---\n" + pod + "---\n" + bom + pod, "1 v1 Pod | 4 v1 Pod | 7 v1 Pod"},
		"a marker inside a text": {pod + "x: |\n  ---\n  kind: Not\n", "1 v1 Pod"},
		"flow style":             {"--- {apiVersion: v1, kind: Pod}", "1 v1 Pod"},
		"a JSON stream":          {jsonPod + bom + jsonPod + "\n\n" + jsonPod, "1 v1 Pod | 1 v1 Pod | 3 v1 Pod"},
		"JSON among YAML":        {pod + "---\n# note\n" + jsonPod + "\n---\n" + pod, "1 v1 Pod | 5 v1 Pod | 7 v1 Pod"},
		"JSON tabs and escapes":  {"{\n\t\"apiVersion\": \"apps\\/v1\",\n\t\"kind\": \"Job\"\n}", "1 apps/v1 Job"},
		"a JSON trailing comma":  {`{"apiVersion": "v1", "kind": "Pod",}`, "1 v1 Pod"},
		"a JSON array":           {"[\n" + jsonPod + ", 3,\n" + jsonPod + "]", "2 v1 Pod | 3 v1 Pod"},
		"a List":                 {"apiVersion: v1\nitems:\n- apiVersion: a/v2\n  kind: A\n-\nkind: List\n", "3 a/v2 A"},
		"a typed list":           {"apiVersion: a/v2\nkind: AList\nitems:\n- spec: {}\n", "4 a/v2 A"},
		"a List in a List":       {"kind: List\nitems:\n- kind: List\n  items:\n  - " + jsonPod, "5 v1 Pod"},
		"a misspelt List":        {"apiVersion: v1\nkind: list\nitems:\n- " + jsonPod, "1 v1 list | 4 v1 Pod"},
		"an empty List":          {"apiVersion: v1\nkind: List\nitems:\n", ""},
		"a kind named like one":  {"apiVersion: a/v1\nkind: AccessList\nspec: {}\n", "1 a/v1 AccessList"},
		"a merged type":          {"x: &x {apiVersion: v1, kind: Pod}\n<<: *x\n", "1 v1 Pod"},
		"no apiVersion":          {"kind: Ingress\n", "1  Ingress"},
		"a repeated key":         {pod + "a: 1\na: 2\n", "1 v1 Pod"},
		"not manifests":          {"apiVersion: v2\nname: chart\n---\nprose\n---\n- kind: Pod\n---\nkind: {a: b}", ""},
	})
}

func TestWideEncodings(t *testing.T) {
	cases := map[string][2]string{}
	for name, e := range map[string]encoding.Encoding{
		"UTF-16LE": unicode.UTF16(unicode.LittleEndian, unicode.UseBOM),
		"UTF-16BE": unicode.UTF16(unicode.BigEndian, unicode.UseBOM),
	} {
		input, err := e.NewEncoder().String("apiVersion: v1\r\nkind: Pöd\r\n---\r\n" + jsonPod)
		if err != nil {
			t.Fatal(err)
		}
		cases[name] = [2]string{input, "1 v1 Pöd | 4 v1 Pod"}
	}
	cases["UTF-16 without its mark"] = [2]string{"k\x00i\x00n\x00d\x00", "1: invalid YAML: control characters are not allowed; save the file as UTF-8"}
	expectSummaries(t, cases)
}

func TestFolders(t *testing.T) {
	t.Chdir(t.TempDir())
	must := func(err error) {
		if err != nil {
			t.Fatal(err)
		}
	}
	const settings = "{\n  // note\n  \"strict\": true\n}"
	for name, content := range map[string]string{
		"d/b.YAML": pod, "d/a/x.yml": pod, "d/c.json": jsonPod, "d/notes.txt": pod, "d/._b.yaml": "\x00\x05",
		"d/.git/x.yaml": pod, "d/.named/x.yaml": pod, "d/values.yaml": "a: 1", "d/tsconfig.json": settings,
		"d/broken.yaml": "kind: b: c", "d/ci.yaml": "run: echo a: b", "d/wide.yaml": "k\x00i\x00", "plain": pod, "huge.yaml": "",
	} {
		must(os.MkdirAll(filepath.Dir(name), 0o700))
		must(os.WriteFile(name, []byte(content), 0o600))
	}
	must(os.Truncate("huge.yaml", maxFileBytes+1))
	for link, target := range map[string]string{"d/loop": ".", "d/twin.yaml": "b.YAML", "d/gone.yaml": "nowhere"} {
		must(os.Symlink(target, link))
	}

	got := summary([]string{"missing", "d", "d/.named", "./d/b.YAML", "plain", "huge.yaml", "-", "-"}, pod)
	want := []string{
		"d/a/x.yml:1 v1 Pod", "d/b.YAML:1 v1 Pod", "d/c.json:1 v1 Pod", "d/.named/x.yaml:1 v1 Pod",
		"plain:1 v1 Pod", "stdin:1 v1 Pod",
		"missing: no such file or directory",
		"d/broken.yaml:1: invalid YAML: mapping values are not allowed in this context",
		"d/gone.yaml: no such file or directory",
		"d/wide.yaml:1: invalid YAML: control characters are not allowed; save the file as UTF-8",
		"huge.yaml: larger than the limit of 480 MiB; split it into several files",
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}
