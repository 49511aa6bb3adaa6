package render

import (
	"cmp"
	"encoding/json"
	"fmt"
	"path/filepath"
	"regexp"
	"strings"

	"k8s.io/apimachinery/pkg/util/intstr"
	"sigs.k8s.io/kustomize/api/types"

	"github.com/hostfence/hostfence/internal/cli/manifest"
)

type argoSource struct {
	Directory directory
	Kustomize *struct {
		Namespace, NamePrefix, NameSuffix           string
		CommonLabels, CommonAnnotations             map[string]string
		LabelWithoutSelector, LabelIncludeTemplates bool
		Images, Components                          []string
		Patches                                     []types.Patch
		Replicas                                    []struct {
			Name  string
			Count intstr.IntOrString
		}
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
			Source         argoSource
			Sources        []argoSource
			SourceHydrator struct{ DrySource argoSource }
		}
	}
	if err := json.Unmarshal(data, &app); err != nil {
		return nil, err
	}
	sources, field := app.Spec.Sources, ""
	if len(sources) == 0 && by.Has("spec.sourceHydrator.drySource") {
		sources, field = []argoSource{app.Spec.SourceHydrator.DrySource}, "spec.sourceHydrator.drySource"
	} else if len(sources) == 0 && by.Has("spec.source") {
		sources, field = []argoSource{app.Spec.Source}, "spec.source"
	}
	for i, source := range sources {
		if d := b.readSource(by, cmp.Or(field, fmt.Sprintf("spec.sources[%d]", i)), source); d != nil {
			found = append(found, d)
		}
	}
	return found, nil
}

func (b *build) readSource(by manifest.Document, field string, source argoSource) *deployment {
	d := &deployment{field: field + ".path", defaultNamespace: by.Text("spec.destination.namespace")}
	isChart := by.Has(field+".chart") || by.Has(field+".helm")
	if by.Has(field + ".plugin") {
		b.gaps = append(b.gaps, gapAt(by, field+".plugin", "its objects come from a plugin; "+renderHint))
	} else if !isChart && (by.Has(d.field) || !by.Has(field+".ref")) {
		d.folder = b.locate(by, d.field)
	}
	if isChart || d.folder != "" && source.Kustomize == nil && isFile(filepath.Join(d.folder, "Chart.yaml")) && kustomizationIn(d.folder) == "" {
		b.gaps = append(b.gaps, gapAt(by, field, `its objects come from a Helm chart; render it first, as in "helm template CHART | hostfence check -f -".`))
		return nil
	} else if d.folder == "" {
		return nil
	}
	k := source.Kustomize
	if k == nil {
		if kustomizationIn(d.folder) == "" {
			d.directory = &source.Directory
		}
		return d
	}
	d.settings = types.Kustomization{
		Namespace: k.Namespace, NamePrefix: k.NamePrefix, NameSuffix: k.NameSuffix, CommonAnnotations: k.CommonAnnotations, Components: k.Components, Patches: k.Patches,
		Labels: []types.Label{{Pairs: k.CommonLabels, IncludeSelectors: !k.LabelWithoutSelector, IncludeTemplates: k.LabelIncludeTemplates}},
	}
	for _, r := range k.Replicas {
		d.settings.Replicas = append(d.settings.Replicas, types.Replica{Name: r.Name, Count: int64(r.Count.IntValue())})
	}
	for _, image := range k.Images {
		if part := imageOverride.FindStringSubmatch(image); part != nil {
			d.settings.Images = append(d.settings.Images, types.Image{Name: cmp.Or(part[1], part[2]), NewName: part[2], NewTag: part[3], Digest: part[4]})
		}
	}
	return d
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
