// Package render turns files into the objects that will be applied. It builds each kustomization that no other
// includes, adds what Flux and Argo CD add, and passes every other file on as it is. It opens no connection,
// runs no program, and reads nothing outside the repository.
package render

import (
	"bytes"
	"cmp"
	"io"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hostfence/hostfence/internal/cli/manifest"
)

// A Gap is a source of objects that could not be built, such as a remote base. The object that names it is given by Kind, Namespace and Name.
type Gap struct {
	manifest.Position
	Kind, Namespace, Name, Field, Message string
}

// These end a message about what was not built.
const (
	PipeHint      = pipeHint + "."
	HelmHint      = `render it first, as in "helm template CHART | hostfence check -f -".`
	KustomizeHint = `render it first, as in "kustomize build FOLDER | hostfence check -f -".`
	// pipeHint is for an error, which has no full stop.
	pipeHint = "render it first, and pipe the result into -f -"
)

// Input is what some files and folders will apply.
type Input struct {
	// Unrendered is as in manifest.Input.
	Unrendered func(manifest.Unrendered)
	// NotRendered has each gap once, however many overlays it is in.
	NotRendered []Gap
	// Sources are the files that are read by a build, and so are not visited as they are.
	Sources []string

	files  *manifest.Input
	builds []*build
	errs   []*manifest.Error
}

// New builds all that the paths hold, "-" being standard input. Their order changes nothing.
func New(paths []string, stdin io.Reader) *Input {
	paths = slices.Sorted(slices.Values(paths))
	in, repo := &Input{files: manifest.NewInput(paths, stdin)}, newRepository(paths)
	kustomizations, used, seen := map[string]bool{}, map[string]bool{}, map[string]bool{}
	in.files.Skip = func(name string) bool {
		path := manifest.Canonical(name)
		switch {
		case seen[name]:
		case !repo.holds(path):
			if !isHidden(name) && (isFolder(path) || isFile(path) && isManifest(name)) {
				in.NotRendered = append(in.NotRendered, Gap{Position: manifest.Position{File: name}, Message: "this link leads" + outsideHint})
			}
		case manifest.IsKustomization(name) && isFile(path):
			if text, _ := repo.read(path); !fluxObject.Match(text) {
				kustomizations[manifest.Canonical(filepath.Dir(name))], used[path] = true, true
			}
		}
		seen[name], repo.names[path] = true, cmp.Or(repo.names[path], name)
		return !repo.holds(path) || used[path] && isFile(path)
	}
	in.builds = plan(repo, in.files, kustomizations, used)
	for _, b := range in.builds {
		maps.Copy(used, b.used)
		in.NotRendered, in.errs = append(in.NotRendered, b.gaps...), append(in.errs, b.errs...)
	}
	for path := range used {
		if isFile(path) {
			in.Sources = append(in.Sources, repo.name(path))
		}
	}
	slices.Sort(in.Sources)
	slices.SortFunc(in.NotRendered, func(a, b Gap) int {
		return cmp.Or(cmp.Compare(a.File, b.File), cmp.Compare(a.Line, b.Line), cmp.Compare(a.Field, b.Field), cmp.Compare(a.Message, b.Message))
	})
	in.NotRendered = slices.Compact(in.NotRendered)
	return in
}

// Read visits every object: first the built ones, and then those of plain files. The errors include those of builds.
func (in *Input) Read(visit func(manifest.Document)) []*manifest.Error {
	return in.Mentioning([]string{""}, visit)
}

// Mentioning visits the objects that contain one of the words. It does not parse the others.
func (in *Input) Mentioning(words []string, visit func(manifest.Document)) []*manifest.Error {
	errs := slices.Clone(in.errs)
	for _, b := range in.builds {
		errs = append(errs, b.mentioning(words, visit, in.Unrendered)...)
	}
	in.files.Unrendered = in.Unrendered
	return append(errs, in.files.Mentioning(words, visit)...)
}

func (b *build) mentioning(words []string, visit func(manifest.Document), unrendered func(manifest.Unrendered)) (errs []*manifest.Error) {
	for _, o := range b.objects {
		if slices.ContainsFunc(words, func(word string) bool { return bytes.Contains(o.text, []byte(word)) }) {
			errs = append(errs, manifest.ReadTree(o.at, o.tree(), visit, unrendered)...)
		}
	}
	return errs
}

func isHidden(path string) bool { return strings.HasPrefix(filepath.Base(path), ".") }

func isManifest(path string) bool {
	return slices.Contains([]string{".yaml", ".yml", ".json"}, filepath.Ext(path))
}
