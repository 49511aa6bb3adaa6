package render

import (
	"cmp"
	"encoding/json"
	"fmt"
	"path/filepath"
	"regexp"
	"strings"

	jsonpatch "gopkg.in/evanphx/json-patch.v4"
	"k8s.io/apimachinery/pkg/util/intstr"
	"sigs.k8s.io/kustomize/api/types"
	"sigs.k8s.io/yaml"

	"github.com/hostfence/hostfence/internal/cli/manifest"
)

type argoSource struct {
	Chart        string
	Helm, Plugin *struct{}
	Directory    directory
	Kustomize    *struct {
		types.Kustomization
		LabelWithoutSelector, LabelIncludeTemplates, IgnoreMissingComponents bool
		// These two replace kustomize's fields, whose types differ.
		Images   []string `json:"images"`
		Replicas []struct {
			Name  string
			Count intstr.IntOrString
		} `json:"replicas"`
	}
}

// directory says which files Argo CD takes from a folder that has no kustomization.
type directory struct {
	Recurse          bool
	Include, Exclude string
}

func (b *build) readApplication(by manifest.Document, data []byte) (found []*deployment, err error) {
	var app struct {
		Spec struct {
			Source         json.RawMessage
			Sources        []json.RawMessage
			SourceHydrator struct{ DrySource json.RawMessage }
		}
	}
	if err := json.Unmarshal(data, &app); err != nil {
		return nil, err
	}
	switch s := app.Spec; {
	case len(s.Sources) > 0:
		for i, source := range s.Sources {
			more, failure := b.readSource(by, fmt.Sprintf("spec.sources[%d]", i), source)
			found, err = append(found, more...), cmp.Or(err, failure)
		}
		return found, err
	case by.Has("spec.sourceHydrator.drySource"):
		return b.readSource(by, "spec.sourceHydrator.drySource", s.SourceHydrator.DrySource)
	}
	return b.readSource(by, "spec.source", app.Spec.Source)
}

// readSource returns one deployment or none. A source with a ref and no path only lends its files to a chart.
func (b *build) readSource(by manifest.Document, field string, data []byte) ([]*deployment, error) {
	if !by.Has(field) {
		return nil, nil
	}
	d := &deployment{field: field + ".path", defaultNamespace: by.Text("spec.destination.namespace")}
	if !by.Has(field+".chart") && !by.Has(field+".helm") && !by.Has(field+".plugin") && (by.Has(d.field) || !by.Has(field+".ref")) {
		d.folder = b.locate(by, d.field)
	}
	source, err := b.repo.withOverrides(data, d.folder, by)
	if err != nil {
		return nil, err
	}
	isPlain := d.folder != "" && source.Kustomize == nil && kustomizationIn(d.folder) == ""
	switch {
	case source.Plugin != nil:
		b.gaps = append(b.gaps, gapAt(by, field+".plugin", "its objects come from a plugin; "+PipeHint))
		return nil, nil
	case source.Chart != "" || source.Helm != nil || isPlain && isFile(filepath.Join(d.folder, "Chart.yaml")):
		b.gaps = append(b.gaps, gapAt(by, field, "its objects come from a Helm chart; "+HelmHint))
		return nil, nil
	case d.folder == "":
		return nil, nil
	case isPlain:
		d.directory = &source.Directory
	case source.Kustomize != nil:
		k := source.Kustomize
		d.settings, d.ignoreMissingComponents = k.Kustomization, k.IgnoreMissingComponents
		d.settings.Labels = []types.Label{{Pairs: k.CommonLabels, IncludeSelectors: !k.LabelWithoutSelector, IncludeTemplates: k.LabelIncludeTemplates}}
		for _, r := range k.Replicas {
			d.settings.Replicas = append(d.settings.Replicas, types.Replica{Name: r.Name, Count: int64(r.Count.IntValue())})
		}
		for _, image := range k.Images {
			if part := imageOverride.FindStringSubmatch(image); part != nil {
				d.settings.Images = append(d.settings.Images, types.Image{Name: cmp.Or(part[1], part[2]), NewName: part[2], NewTag: part[3], Digest: part[4]})
			}
		}
	}
	return []*deployment{d}, nil
}

// withOverrides decodes a source after merging in the files by which its folder, if it has one, overrides it. Argo CD Image Updater writes those.
func (r *repository) withOverrides(data []byte, folder string, app manifest.Document) (source argoSource, err error) {
	name := app.Text("metadata.name")
	for _, suffix := range []string{"", "-" + name, "-" + app.Text("metadata.namespace") + "_" + name} {
		if path := resolve(folder, ".argocd-source"+suffix+".yaml"); folder != "" && isFile(path) {
			override, err := r.read(path)
			if err == nil {
				override, err = yaml.YAMLToJSON(override)
			}
			if err == nil && string(override) != "null" {
				data, err = jsonpatch.MergePatch(data, override)
			}
			if err != nil {
				return source, fmt.Errorf("%s: %w", r.name(path), err)
			}
		}
	}
	err = json.Unmarshal(data, &source)
	return source, err
}

// imageOverride matches [old=]name[:tag][@digest].
var imageOverride = regexp.MustCompile(`^(?:([^=]*)=)?(.*?)(?::([^:/@]*))?(?:@(.*))?$`)

// takes reports whether a manifest is deployed. Flux, for which d is nil, leaves out JSON.
func (d *directory) takes(path string) bool {
	if d == nil {
		return filepath.Ext(path) != ".json"
	}
	matches := func(glob string) bool {
		pattern := strings.NewReplacer(`\*`, ".*", `\?`, ".", `\{`, "(", `\}`, ")", ",", "|", `\[!`, "[^", `\[`, "[", `\]`, "]").Replace(regexp.QuoteMeta(glob))
		matched, _ := regexp.MatchString("^(?:"+pattern+")$", filepath.ToSlash(path))
		return matched
	}
	return matches(cmp.Or(d.Include, "*")) && !matches(d.Exclude)
}
