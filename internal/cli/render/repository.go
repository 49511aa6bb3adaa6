package render

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"sigs.k8s.io/kustomize/api/konfig"

	"github.com/hostfence/hostfence/internal/cli/manifest"
)

const (
	maxFileBytes = 32 << 20
	outsideHint  = " outside the repository, so it was not read; add what is there with -f."
)

// repository is all that may be read. Its methods take canonical paths.
type repository struct {
	roots      []string
	workingDir string
	// given has the paths of -f.
	given map[string]bool
	// names has the user's spelling of each path that -f leads to.
	names map[string]string
	// references has the paths that the kustomization of each folder names.
	references map[string][]string
	inclusions map[string]int
}

func newRepository(paths []string) *repository {
	r := &repository{workingDir: manifest.Canonical("."), given: map[string]bool{}, names: map[string]string{}, references: map[string][]string{}, inclusions: map[string]int{}}
	for _, path := range paths {
		path = manifest.Canonical(path)
		r.roots, r.given[path] = append(r.roots, r.rootOf(path)), true
	}
	slices.Sort(r.roots)
	r.roots = slices.Compact(r.roots)
	return r
}

// rootOf is the path's Git checkout. Without one it is the working folder if that holds the path, or else the path's own folder.
func (r *repository) rootOf(path string) string {
	for above := path; above != filepath.Dir(above); above = filepath.Dir(above) {
		if _, err := os.Lstat(filepath.Join(above, ".git")); err == nil {
			return above
		}
	}
	switch {
	case within(r.workingDir, path):
		return r.workingDir
	case isFile(path):
		return filepath.Dir(path)
	}
	return path
}

func within(folder, path string) bool {
	return path == folder || strings.HasPrefix(path, strings.TrimSuffix(folder, string(filepath.Separator))+string(filepath.Separator))
}

func (r *repository) holds(path string) bool {
	return slices.ContainsFunc(r.roots, func(root string) bool { return within(root, path) })
}

// name is how a finding spells the path.
func (r *repository) name(path string) string {
	if name := r.names[path]; name != "" {
		return filepath.Clean(name)
	} else if name, err := filepath.Rel(r.workingDir, path); err == nil && within(r.rootOf(r.workingDir), path) {
		return name
	}
	return path
}

// read refuses all but regular files, since a pipe would block.
func (r *repository) read(path string) ([]byte, error) {
	switch info, err := os.Stat(path); {
	case !r.holds(path):
		return nil, errors.New("it is outside the repository")
	case err != nil || !info.Mode().IsRegular():
		return nil, fmt.Errorf("%s is not a file", r.name(path))
	case info.Size() > maxFileBytes:
		return nil, fmt.Errorf("larger than the limit of %d MiB for a file that is built; %s", maxFileBytes>>20, pipeHint)
	}
	return os.ReadFile(path)
}

// findFolder returns the folder that a deployer in the given file means by a path from its repository's root, or nothing.
// A checkout may hold that repository in a subfolder, so the working folder and those of -f count too if the file is in them.
func (r *repository) findFolder(path, file string) string {
	var bases []string
	for above := filepath.Dir(file); r.holds(above) && above != filepath.Dir(above); above = filepath.Dir(above) {
		if r.given[above] || above == r.workingDir || slices.Contains(r.roots, above) {
			bases = slices.Insert(bases, 0, above)
		}
	}
	for _, base := range append(bases, r.roots...) {
		if folder := resolve(base, "./"+path); r.holds(folder) && isFolder(folder) {
			return folder
		}
	}
	return ""
}

// resolve returns the canonical form of a path that is written in a folder.
func resolve(folder, path string) string {
	if !filepath.IsAbs(path) {
		path = filepath.Join(folder, path)
	}
	return manifest.Canonical(path)
}

// kustomizationIn is empty if the folder has no kustomization.
func kustomizationIn(folder string) string {
	for _, name := range konfig.RecognizedKustomizationFileNames() {
		if path := filepath.Join(folder, name); isFile(path) {
			return manifest.Canonical(path)
		}
	}
	return ""
}

func isFile(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.Mode().IsRegular()
}

func isFolder(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}
