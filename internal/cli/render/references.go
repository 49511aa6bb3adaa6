package render

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"

	"sigs.k8s.io/kustomize/api/types"
	"sigs.k8s.io/yaml"

	"github.com/hostfence/hostfence/internal/cli/manifest"
)

// An entry is an item of one of a kustomization's lists.
type entry struct {
	list  string
	index int
}

// filterPaths shows keep each path that the kustomization names, and removes the entries with a path that it refuses.
func filterPaths(k *types.Kustomization, keep func(entry, string) bool) {
	for _, list := range []struct {
		name  string
		paths *[]string
	}{{"resources", &k.Resources}, {"bases", &k.Bases}, {"components", &k.Components}, {"crds", &k.Crds}, {"configurations", &k.Configurations},
		{"generators", &k.Generators}, {"transformers", &k.Transformers}, {"validators", &k.Validators}} {
		filter(list.name, list.paths, keep, func(path string) []string { return []string{path} })
	}
	filter("patches", &k.Patches, keep, func(p types.Patch) []string { return []string{p.Path} })
	filter("patchesJson6902", &k.PatchesJson6902, keep, func(p types.Patch) []string { return []string{p.Path} })
	filter("patchesStrategicMerge", &k.PatchesStrategicMerge, keep, func(p types.PatchStrategicMerge) []string { return []string{string(p)} })
	filter("replacements", &k.Replacements, keep, func(r types.ReplacementField) []string { return []string{r.Path} })
	filter("configMapGenerator", &k.ConfigMapGenerator, keep, func(g types.ConfigMapArgs) []string { return dataFiles(g.KvPairSources) })
	filter("secretGenerator", &k.SecretGenerator, keep, func(g types.SecretArgs) []string { return dataFiles(g.KvPairSources) })
	if path := k.OpenAPI["path"]; path != "" && !keep(entry{list: "openapi"}, path) {
		k.OpenAPI = nil
	}
}

func filter[T any](name string, list *[]T, keep func(entry, string) bool, paths func(T) []string) {
	var kept []T
	for i, item := range *list {
		if !slices.ContainsFunc(paths(item), func(path string) bool { return path != "" && !keep(entry{name, i}, path) }) {
			kept = append(kept, item)
		}
	}
	*list = kept
}

func dataFiles(s types.KvPairSources) []string {
	paths := append(slices.Clone(s.EnvSources), s.EnvSource)
	for _, file := range s.FileSources {
		paths = append(paths, file[strings.Index(file, "=")+1:])
	}
	return paths
}

// referencesOf returns a folder's kustomization and the local paths that it names.
func (r *repository) referencesOf(folder string) []string {
	paths, known := r.references[folder]
	if known {
		return paths
	}
	if file := kustomizationIn(folder); file != "" {
		paths = []string{file}
		var k types.Kustomization
		text, _ := r.read(file) // The build reports what cannot be read.
		if roots, _ := manifest.Trees(file, text); len(roots) > 0 {
			// Unlike k.Unmarshal, this passes over a field that is unknown or of the wrong type.
			data, _ := yaml.YAMLToJSON(text)
			// Before kustomize 5, an entry of patches could be a bare path.
			var old struct{ Patches []types.PatchStrategicMerge }
			_, _ = json.Unmarshal(data, &k), json.Unmarshal(data, &old)
			k.PatchesStrategicMerge = append(k.PatchesStrategicMerge, old.Patches...)
		}
		filterPaths(&k, func(_ entry, path string) bool {
			paths = append(paths, resolve(folder, path))
			return true
		})
		for _, chart := range k.HelmCharts {
			paths = append(paths, resolve(folder, cmp.Or(chart.ValuesFile, file)))
		}
	}
	r.references[folder] = paths
	return paths
}

// reach adds a path to the set and, if it is a kustomization's folder, all that this names. It works where a build fails.
func (r *repository) reach(path string, set map[string]bool) {
	if !set[path] && r.holds(path) {
		set[path] = true
		for _, next := range r.referencesOf(path) {
			r.reach(next, set)
		}
	}
}

// inclusionsOf counts the files that a build of the folder would read, up to just past the limit, so that bases
// which double at each level are refused before any is built. A cycle counts once, and is left for kustomize to name.
func (r *repository) inclusionsOf(path string) int {
	count, known := r.inclusions[path]
	if !known && r.holds(path) {
		r.inclusions[path] = 0
		for _, next := range r.referencesOf(path) {
			count = min(count+max(r.inclusionsOf(next), 1), maxReads+1)
		}
		r.inclusions[path] = count
	}
	return count
}
