package render

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"sigs.k8s.io/kustomize/api/types"
	"sigs.k8s.io/kustomize/kyaml/yaml"
	sigsyaml "sigs.k8s.io/yaml"

	"github.com/hostfence/hostfence/internal/cli/manifest"
)

const kustomizeHint = `render it first, as in "kustomize build FOLDER | hostfence check -f -".`

// remote matches all that kustomize would download or clone.
var remote = regexp.MustCompile(`(?i)^(git::|https?:|[a-z]+://|github\.com[/:]|[a-z][a-z0-9-]*@.*[/:])`)

// credentials are kept out of messages.
var credentials = regexp.MustCompile(`://[^/@]*@`)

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
			data, _ := sigsyaml.YAMLToJSON(text)
			_ = json.Unmarshal(data, &k)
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

func (v *view) readKustomization(folder, name string, text []byte, roots []*yaml.Node) ([]byte, error) {
	var k types.Kustomization
	at := manifest.Position{File: name, Line: 1}
	if err := k.Unmarshal(text); err != nil && bytes.Contains(text, []byte("{{")) {
		v.gaps = append(v.gaps, Gap{Position: at, Kind: types.KustomizationKind, Message: "this is a template; " + renderHint})
		return []byte("resources: []"), nil
	} else if err = cmp.Or(err, k.CheckEmpty()); err != nil || len(roots) == 0 {
		return nil, v.refuse(at, fmt.Sprintf("kustomize cannot build this: %v", err))
	}
	if k.Kind == types.ComponentKind && folder == v.folder && v.deployment == nil {
		v.gaps = append(v.gaps, Gap{Position: at, Kind: k.Kind, Message: "no kustomization in the input includes this component; add one that does with -f."})
		return []byte("resources: []"), nil
	}
	return v.rewrite(&k, folder, func(e entry, message string) {
		gap := Gap{Position: at, Kind: cmp.Or(k.Kind, types.KustomizationKind), Field: fmt.Sprintf("%s[%d]", e.list, e.index), Message: message}
		if _, list := child(roots[0], e.list); list != nil && e.index < len(list.Content) {
			gap.Line = list.Content[e.index].Line
		}
		v.gaps = append(v.gaps, gap)
	})
}

// generateKustomization lists a folder that has no kustomization, as Flux does.
func (v *view) generateKustomization() ([]byte, error) {
	return v.rewrite(&types.Kustomization{Resources: v.listFolder(v.folder)}, v.folder, func(_ entry, message string) {
		v.gaps = append(v.gaps, gapAt(v.deployment.by, v.deployment.field, message))
	})
}

// rewrite adds the deployer's settings, and takes out each entry that needs a network or a program.
func (v *view) rewrite(k *types.Kustomization, folder string, skipped func(e entry, message string)) ([]byte, error) {
	if v.deployment != nil && folder == v.folder {
		v.deployment.edit(k)
	}
	for list, charts := range map[string]int{"helmCharts": len(k.HelmCharts), "helmChartInflationGenerator": len(k.HelmChartInflationGenerator)} {
		for i := range charts {
			skipped(entry{list, i}, "its objects come from a Helm chart; "+strings.Replace(kustomizeHint, "build", "build --enable-helm", 1))
		}
	}
	// The name keeps a kustomization that has lost all its entries from counting as empty.
	k.HelmCharts, k.HelmChartInflationGenerator, k.MetaData = nil, nil, &types.ObjectMeta{Name: "rewritten"}
	plugins := map[string][]string{"generators": nil, "transformers": nil, "validators": nil}
	var failure error
	filterPaths(k, func(e entry, path string) bool {
		if remote.MatchString(path) {
			skipped(e, fmt.Sprintf("%.200q is remote; %s", credentials.ReplaceAllString(path, "://"), kustomizeHint))
			return false
		}
		if !v.repo.holds(resolve(folder, path)) {
			skipped(e, fmt.Sprintf("%.200q is%s", path, outsideHint))
			return false
		}
		if e.list == "resources" || e.list == "bases" {
			v.resources[resolve(folder, path)] = true
		}
		if _, isPlugin := plugins[e.list]; isPlugin {
			configs, others, err := v.builtinPlugins(folder, path)
			if plugins[e.list], failure = append(plugins[e.list], configs...), cmp.Or(failure, err); others && e.list != "validators" {
				skipped(e, "this needs a program or a download; "+kustomizeHint)
			}
		}
		v.repo.reach(resolve(folder, path), v.used)
		return true
	})
	k.Generators, k.Transformers, k.Validators = plugins["generators"], plugins["transformers"], plugins["validators"]
	if v.ownSchema = v.ownSchema || k.OpenAPI != nil; v.partial {
		failure = cmp.Or(failure, v.tolerateMissingObjects(k, folder))
	}
	if failure != nil {
		return nil, v.refuse(v.at, "kustomize cannot build this: "+failure.Error())
	}
	text, err := json.Marshal(k)
	if err == nil && v.deployment != nil && folder == v.folder {
		_, err = v.parse(v.at.File, text, false)
	}
	return text, err
}
