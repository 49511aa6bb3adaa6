package render

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"sigs.k8s.io/kustomize/api/provider"
	"sigs.k8s.io/kustomize/api/resource"
	"sigs.k8s.io/kustomize/api/types"
	"sigs.k8s.io/kustomize/kyaml/resid"
	"sigs.k8s.io/yaml"
)

// load returns the objects of an entry that is their text, a file or a kustomization's folder.
func (v *view) load(folder, entry string) ([]*resource.Resource, error) {
	text, path := []byte(entry), resolve(folder, entry)
	if v.loading[path] {
		return nil, fmt.Errorf("cycle detected: %s is among its own plugins", v.repo.name(path))
	} else if isFolder(path) {
		v.loading[path] = true
		defer delete(v.loading, path)
		return v.kustomize(path)
	}
	if isFile(path) || !strings.ContainsAny(entry, "\n{") {
		var err error
		if text, err = v.ReadFile(path); err != nil {
			return nil, err
		}
	}
	return provider.NewDefaultDepProvider().GetResourceFactory().SliceFromBytes(text)
}

// builtinPlugins returns those of an entry's plugin configurations that need no network or program, and reports whether it has others.
func (v *view) builtinPlugins(folder, entry string) (configs []string, others bool, err error) {
	all, err := v.load(folder, entry)
	if err != nil {
		return nil, false, err
	}
	for _, r := range all {
		text, err := r.AsYAML()
		if err == nil {
			_, err = v.parse(v.at.File, text, false)
		}
		if err != nil {
			return nil, false, err
		}
		// These are all the fields from which a built-in plugin loads a file.
		var files struct {
			types.KvPairSources
			Path, TargetFilePath string
			Paths                []string
			Replacements         []struct{ Path string }
		}
		unreadable := yaml.Unmarshal(text, &files) != nil
		paths := append(slices.Concat(dataFiles(files.KvPairSources), files.Paths), files.Path, files.TargetFilePath)
		for _, replacement := range files.Replacements {
			paths = append(paths, replacement.Path)
		}
		if unreadable || r.GetApiVersion() != "builtin" || r.GetKind() == "HelmChartInflationGenerator" || slices.ContainsFunc(paths, isRemote) {
			others = true
		} else {
			configs = append(configs, string(text))
		}
	}
	return configs, others, nil
}

// tolerateMissingObjects rewrites what fails for want of an object from a gap, such as a patch for a remote base's Deployment.
// A patch with a target may match nothing, and a var that is left out stays in the text as $(NAME).
func (v *view) tolerateMissingObjects(k *types.Kustomization, folder string) error {
	var all []types.Patch
	for _, p := range k.PatchesStrategicMerge {
		all = append(all, types.Patch{Patch: string(p)})
	}
	all = append(all, k.Patches...)
	k.Patches, k.PatchesStrategicMerge, k.Vars = nil, nil, nil
	for _, p := range all {
		if p.Target != nil {
			k.Patches = append(k.Patches, p)
			continue
		}
		parts, err := v.load(folder, p.Path+p.Patch)
		if err != nil {
			return err
		}
		for _, part := range parts {
			target := resid.NewResIdWithNamespace(part.GetGvk(), regexp.QuoteMeta(part.GetName()), part.GetNamespace())
			k.Patches = append(k.Patches, types.Patch{Patch: part.MustString(), Target: &types.Selector{ResId: target}, Options: p.Options})
		}
	}
	for _, r := range k.Replicas {
		target := resid.NewResId(resid.Gvk{Kind: "Deployment|StatefulSet|ReplicaSet|ReplicationController"}, regexp.QuoteMeta(r.Name))
		k.Patches = append(k.Patches, types.Patch{Patch: fmt.Sprintf("- {op: add, path: /spec/replicas, value: %d}", r.Count), Target: &types.Selector{ResId: target}})
	}
	k.Replicas = nil
	merges := func(g types.GeneratorArgs) bool { return g.Behavior == "merge" || g.Behavior == "replace" }
	k.ConfigMapGenerator = slices.DeleteFunc(k.ConfigMapGenerator, func(g types.ConfigMapArgs) bool { return merges(g.GeneratorArgs) })
	k.SecretGenerator = slices.DeleteFunc(k.SecretGenerator, func(g types.SecretArgs) bool { return merges(g.GeneratorArgs) })
	return nil
}
