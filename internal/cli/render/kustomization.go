package render

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"regexp"
	"strings"

	"sigs.k8s.io/kustomize/api/types"
	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/hostfence/hostfence/internal/cli/manifest"
)

var remote = regexp.MustCompile(`(?s)^(git::|https?:|[a-z]+://|github\.com[/:]|[a-z][a-z0-9-]*@.*[/:])`)

// isRemote is true for all that kustomize would download or clone. It changes case as kustomize does, for which "İ" is an "i".
func isRemote(path string) bool { return remote.MatchString(strings.ToLower(path)) }

// credentials are kept out of messages.
var credentials = regexp.MustCompile(`://[^/@]*@`)

func (v *view) readKustomization(folder, name string, text []byte, roots []*yaml.Node) ([]byte, error) {
	var k types.Kustomization
	at := manifest.Position{File: name, Line: 1}
	if err := k.Unmarshal(text); err != nil && bytes.Contains(text, []byte("{{")) {
		v.gaps = append(v.gaps, Gap{Position: at, Kind: types.KustomizationKind, Message: "this is a template; " + PipeHint})
		return []byte("resources: []"), nil
	} else if err = cmp.Or(err, k.CheckEmpty()); err != nil || len(roots) == 0 {
		e := cmp.Or(v.malformed, &manifest.Error{Position: at, Problem: fmt.Sprintf("kustomize cannot build this: %v", err)})
		return nil, v.refuse(e.Position, e.Problem)
	}
	if v.repo.inclusionsOf(folder) > maxReads {
		return nil, v.refuseAsTooLarge()
	} else if k.Kind == types.ComponentKind && folder == v.folder && v.deployment == nil {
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
			skipped(entry{list, i}, "its objects come from a Helm chart; "+strings.Replace(KustomizeHint, "build", "build --enable-helm", 1))
		}
	}
	// The name keeps a kustomization that has lost all its entries from counting as empty.
	k.HelmCharts, k.HelmChartInflationGenerator, k.MetaData = nil, nil, &types.ObjectMeta{Name: "rewritten"}
	plugins := map[string][]string{"generators": nil, "transformers": nil, "validators": nil}
	var failure error
	filterPaths(k, func(e entry, path string) bool {
		if isRemote(path) {
			skipped(e, fmt.Sprintf("%.200q is remote; %s", credentials.ReplaceAllString(path, "://"), KustomizeHint))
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
			plugins[e.list], failure = append(plugins[e.list], configs...), cmp.Or(failure, err)
			if others && e.list != "validators" {
				skipped(e, "this needs a program or a download; "+KustomizeHint)
			}
		}
		v.repo.reach(resolve(folder, path), v.used)
		return true
	})
	k.Generators, k.Transformers, k.Validators = plugins["generators"], plugins["transformers"], plugins["validators"]
	v.ownSchema = v.ownSchema || k.OpenAPI != nil
	if v.partial {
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
