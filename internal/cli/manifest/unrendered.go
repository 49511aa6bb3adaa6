package manifest

import (
	"bytes"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"go.yaml.in/yaml/v3"
)

// Form says why text cannot be read as objects.
type Form int

// The forms.
const (
	// Chart is a template of a Helm chart, or a file that names other charts.
	Chart Form = iota
	// Template is text for another template engine.
	Template
	// Program is Jsonnet or CUE.
	Program
	// Encrypted is an object whose kind SOPS has encrypted.
	Encrypted
)

// Unrendered is text that another tool turns into objects.
type Unrendered struct {
	Position
	Form Form
	Text []byte
}

var (
	namesCharts    = regexp.MustCompile(`(?m)^(dependencies|releases|helmfiles):\s*(#.*\s*)*(-|\[\s*[^\s\]]|\{\{)`)
	templateAction = regexp.MustCompile(`(?m)^[^#"'\n]*\{[{%]`)
	kindLine       = regexp.MustCompile(`(?m)^kind:[ \t]*["']?(\w+)["']?[ \t]*(?:#.*)?$|^kind:`)
)

// Kinds are those of the text's objects. It is nil unless each is spelt out.
func (u Unrendered) Kinds() (kinds []string) {
	for _, match := range kindLine.FindAllSubmatch(u.Text, -1) {
		if len(match[1]) == 0 {
			return nil
		}
		kinds = append(kinds, string(match[1]))
	}
	return kinds
}

func hasSourceName(path string) bool {
	return slices.Contains([]string{".jsonnet", ".cue", ".j2", ".tmpl", ".gotmpl", ".template"}, filepath.Ext(path))
}

// readAsSource reports whether the file is the input of a tool such as Helm or Jsonnet. If that tool may
// make objects from it, it goes to Input.Unrendered.
func (w *walker) readAsSource(name string, named bool, text []byte) bool {
	base, form, yields := filepath.Base(name), Chart, true
	switch {
	case filepath.Ext(base) == ".jsonnet":
		form = Program
	case base == "Chart.yaml", strings.HasPrefix(base, "helmfile."):
		yields = namesCharts.Match(text)
	case named:
		return false
	case filepath.Ext(base) == ".cue":
		// A module keeps the schemas that it imports in cue.mod.
		form, yields = Program, mayHoldManifest(text) && !slices.Contains(strings.Split(filepath.ToSlash(name), "/"), "cue.mod")
	case hasSourceName(base):
		form, yields = Template, mayHoldManifest(text)
	case strings.HasPrefix(base, "values") && isChart(filepath.Dir(name)):
		yields = false
	case !bytes.Contains(text, []byte("{{")) || ChartOf(name) == "":
		return false
	}
	if yields {
		w.Unrendered(Unrendered{Position{File: name, Line: 1}, form, text})
	}
	return true
}

func isChart(folder string) bool {
	_, err := os.Stat(filepath.Join(folder, "Chart.yaml"))
	return err == nil
}

// ChartOf returns the Chart.yaml of the chart whose templates hold the file, or else nothing.
func ChartOf(file string) string {
	for folder := filepath.Dir(file); folder != filepath.Dir(folder); folder = filepath.Dir(folder) {
		if filepath.Base(folder) == "templates" && isChart(filepath.Dir(folder)) {
			return filepath.Join(filepath.Dir(folder), "Chart.yaml")
		}
	}
	return ""
}

// isOtherProgramsFile reports whether text that does not parse is some other program's, such as a CI job's.
func (f *file) isOtherProgramsFile(doc span) bool {
	return !f.named && utf8.Valid(doc.text) && !mayHoldManifest(doc.text) && !bytes.Contains(doc.text, []byte("kind"))
}

// readAsTemplate reports whether doc is a template that was found in a folder, and gives it to Input.Unrendered
// if it may hold objects. A template that the user named is left to fail as malformed.
func (f *file) readAsTemplate(doc span) bool {
	if f.named || f.unrendered == nil || !templateAction.Match(doc.text) {
		return false
	}
	if mayHoldManifest(doc.text) {
		f.unrendered(Unrendered{f.at.onLine(doc.content().line), Template, doc.text})
	}
	return true
}

func holdsTemplate(n *yaml.Node) bool {
	return isTemplate(n) || slices.ContainsFunc(n.Content, holdsTemplate)
}

// readAsEncrypted reports whether SOPS has encrypted the object's kind. The object then goes to Input.Unrendered,
// unless its keys, which SOPS leaves readable, show it to be a Secret or a ConfigMap.
func (f *file) readAsEncrypted(object *yaml.Node) bool {
	if !strings.HasPrefix(text(field(object, "kind")), "ENC[") {
		return false
	}
	if f.unrendered != nil && field(object, "data") == nil && field(object, "stringData") == nil {
		f.unrendered(Unrendered{Position: Position{File: f.at.File, Line: object.Line}, Form: Encrypted})
	}
	return true
}
