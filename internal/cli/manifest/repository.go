package manifest

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// InRepository returns the folders that a path from a repository's root may mean, among those that were read last.
// For /apps/prod that is <root>/apps/prod or, if no root has one, every folder that ends in /apps/prod. "/" means only a root.
func (in *Input) InRepository(path string) []string {
	var all, rooted []string
	path = strings.TrimSuffix(path, "/")
	for _, folder := range in.folders {
		if above, found := strings.CutSuffix(folder, filepath.FromSlash(path)); found {
			if all = append(all, folder); isRoot(above) {
				rooted = append(rooted, folder)
			}
		}
	}
	if rooted != nil || path == "" {
		return rooted
	}
	return all
}

// isRoot is true for the top of a Git checkout and, outside every checkout, for the working folder.
func isRoot(folder string) bool {
	for above := folder; ; above = filepath.Dir(above) {
		if _, err := os.Lstat(filepath.Join(above, ".git")); err == nil {
			return above == folder
		}
		if above == filepath.Dir(above) {
			return folder == Canonical(".")
		}
	}
}

// PlainFolders returns what was read directly in each folder that has no kustomization. Flux deploys all of that.
func (in *Input) PlainFolders() map[string][]string {
	entries := map[string][]string{}
	for path := range in.Seen {
		entries[filepath.Dir(path)] = append(entries[filepath.Dir(path)], path)
	}
	for folder, paths := range entries {
		if slices.ContainsFunc(paths, IsKustomization) {
			delete(entries, folder)
		}
	}
	return entries
}
