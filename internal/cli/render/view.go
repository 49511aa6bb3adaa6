package render

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"sigs.k8s.io/kustomize/api/types"
	"sigs.k8s.io/kustomize/kyaml/filesys"
	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/hostfence/hostfence/internal/cli/manifest"
)

// The limits of one build. A file counts each time that it is included, since bases that
// include each other twice over double the work at each level.
const (
	maxReads   = 10_000
	maxBytes   = 64 << 20
	maxNodes   = 500_000
	maxObjects = 10_000
)

// A view is the file system that kustomize sees during one build: the repository, read-only and within limits,
// with each object marked by its source, and each kustomization rid of what needs a network or a program.
type view struct {
	// FileSystem is empty. It has the methods that a build does not need.
	filesys.FileSystem
	*build
	// partial is set to build around the objects that a gap leaves out.
	partial bool
	// ownSchema is set once a kustomization has changed the OpenAPI schema.
	ownSchema bool
	// resources are the files whose objects are applied, and loading the folders of plugins that are being built.
	resources, loading map[string]bool
	sources            []source
	// problem is the first reason to refuse a file. Kustomize would reword or drop it.
	problem *manifest.Error
	// malformed is the first syntax error of the file that was parsed last. It is no problem in a generator's data.
	malformed *manifest.Error

	reads, bytes, nodes int
}

func newView(b *build) *view {
	return &view{FileSystem: filesys.MakeFsInMemory(), build: b, resources: map[string]bool{}, loading: map[string]bool{}}
}

func (v *view) CleanedAbs(path string) (filesys.ConfirmedDir, string, error) {
	if path = manifest.Canonical(path); !v.repo.holds(path) || !isFolder(path) {
		return "", "", fmt.Errorf("%s is not a folder of the repository", v.repo.name(path))
	}
	return filesys.ConfirmedDir(path), "", nil
}

func (v *view) ReadFile(name string) ([]byte, error) {
	if v.problem != nil {
		return nil, v.problem
	} else if v.file == "" && name == filepath.Join(v.folder, "kustomization.yaml") {
		return v.generateKustomization()
	}
	path := manifest.Canonical(name)
	text, err := v.repo.read(path)
	if err != nil && isFile(path) {
		return nil, v.refuse(manifest.Position{File: v.repo.name(name)}, err.Error())
	} else if err != nil {
		return nil, err
	}
	v.used[path], v.reads, v.bytes = true, v.reads+1, v.bytes+len(text)
	roots, err := v.parse(v.repo.name(path), text, v.resources[path])
	if err == nil && v.resources[path] {
		text, err = v.markAll(v.repo.name(path), roots)
	}
	// Flux's Kustomization may have this name. One of kustomize's is rewritten even if it is also listed as a resource.
	if err == nil && manifest.IsKustomization(name) && (!v.resources[path] || new(types.Kustomization).Unmarshal(text) == nil) {
		return v.readKustomization(filepath.Dir(name), v.repo.name(path), text, roots)
	}
	return text, err
}

// parse holds text to the limits before kustomize, which has none, reads it. Only a resource has to be YAML.
func (v *view) parse(name string, text []byte, isResource bool) ([]*yaml.Node, error) {
	roots, errs := manifest.Trees(name, text)
	v.malformed = cmp.Or(errs...)
	for _, e := range errs {
		if isResource || strings.Contains(e.Problem, "the limit of") {
			return nil, v.refuse(e.Position, e.Problem)
		}
	}
	if slices.ContainsFunc(roots, func(root *yaml.Node) bool { return !v.fits(name, root, !isResource) }) ||
		v.reads > maxReads || v.bytes > maxBytes || len(v.sources)+len(roots) > maxObjects {
		return nil, v.refuseAsTooLarge()
	}
	return roots, nil
}

func (v *view) refuseAsTooLarge() error {
	return v.refuse(v.at, fmt.Sprintf("this build is over the limit of %d files, %d MiB, %d objects or %d YAML nodes; %s", maxReads, maxBytes>>20, maxObjects, maxNodes, pipeHint))
}

// fits counts a tree's nodes, with its aliases written out. If it may hold patches, each string that may hold aliases is parsed too.
func (v *view) fits(name string, n *yaml.Node, holdsPatches bool) bool {
	v.nodes++
	if holdsPatches && strings.Contains(n.Value, "&") && strings.Contains(n.Value, "*") {
		roots, errs := manifest.Trees(name, []byte(n.Value))
		if slices.ContainsFunc(errs, func(e *manifest.Error) bool { return strings.Contains(e.Problem, "the limit of") }) ||
			slices.ContainsFunc(roots, func(root *yaml.Node) bool { return !v.fits(name, root, false) }) {
			return false
		}
	}
	return v.nodes <= maxNodes && !slices.ContainsFunc(cmp.Or(n.Alias, n).Content, func(child *yaml.Node) bool { return !v.fits(name, child, holdsPatches) })
}

func (v *view) refuse(at manifest.Position, problem string) error {
	v.problem = cmp.Or(v.problem, &manifest.Error{Position: at, Problem: problem})
	return v.problem
}
