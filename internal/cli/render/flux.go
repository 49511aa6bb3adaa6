package render

import (
	"bytes"
	"cmp"
	"encoding/json"
	"maps"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"sigs.k8s.io/kustomize/api/types"

	"github.com/hostfence/hostfence/internal/cli/manifest"
)

// substituteKey is the label or annotation by which an object opts out of variables.
const substituteKey = "kustomize.toolkit.fluxcd.io/substitute"

// fluxObject tells Flux's Kustomization from kustomize's, since it too may be saved as kustomization.yaml.
var fluxObject = regexp.MustCompile(`(?m)^\x{FEFF}?apiVersion:\W*kustomize\.toolkit\.fluxcd\.io/`)

type postBuild struct {
	Substitute     map[string]string
	SubstituteFrom []struct{ Kind, Name string }
}

func (b *build) readFluxKustomization(by manifest.Document, data []byte) ([]*deployment, error) {
	var k struct {
		Spec struct {
			types.Kustomization
			TargetNamespace         string
			IgnoreMissingComponents bool
			CommonMetadata          types.ObjectMeta
			PostBuild               postBuild
		}
	}
	if err := json.Unmarshal(data, &k); err != nil {
		return nil, err
	}
	s, folder := k.Spec, b.locate(by, "spec.path")
	if folder == "" {
		return nil, nil
	}
	s.Namespace = s.TargetNamespace
	for i := range s.Images {
		image := &s.Images[i]
		image.NewName = cmp.Or(image.NewName, keepOwn)
		if image.NewTag+image.Digest == "" {
			image.NewTag, image.Digest = keepOwn, keepOwn
		}
	}
	return []*deployment{{
		field: "spec.path", folder: folder, settings: s.Kustomization,
		ignoreMissingComponents: s.IgnoreMissingComponents, metadata: s.CommonMetadata, postBuild: s.PostBuild,
	}}, nil
}

// configMaps are those of the input, by namespace and name. Plain files are searched only once one is asked for.
type configMaps struct {
	files  *manifest.Input
	byName map[string][]configMap
}

type configMap struct {
	Data map[string]string
	// cluster is as in deployment.
	cluster string
}

func (c *configMaps) add(d manifest.Document, cluster string) {
	found, name := configMap{cluster: cluster}, d.Text("metadata.namespace")+"/"+d.Text("metadata.name")
	if d.GVK.GroupKind().String() != "ConfigMap" {
		return
	}
	if data, err := d.JSON(); err == nil && json.Unmarshal(data, &found) == nil {
		c.byName[name] = append(c.byName[name], found)
	}
}

// find prefers the ConfigMaps of the deployer's own cluster, since each cluster may have one of that name. It reports false if they differ.
func (c *configMaps) find(name, cluster string) (map[string]string, bool) {
	if c.files != nil {
		c.files.Mentioning([]string{"ConfigMap"}, func(d manifest.Document) { c.add(d, filepath.Dir(manifest.Canonical(d.File))) })
		c.files = nil
	}
	found := slices.DeleteFunc(slices.Clone(c.byName[name]), func(m configMap) bool { return !within(m.cluster, cluster) && !within(cluster, m.cluster) })
	if len(found) == 0 {
		found = c.byName[name]
	}
	if len(found) == 0 || slices.ContainsFunc(found, func(m configMap) bool { return !maps.Equal(m.Data, found[0].Data) }) {
		return nil, false
	}
	return found[0].Data, true
}

// variables are what Flux substitutes. They are incomplete if some come from a Secret, or from a ConfigMap that is not known.
type variables struct {
	values     map[string]string
	incomplete bool
}

func (c *configMaps) variablesOf(d *deployment) variables {
	v := variables{values: map[string]string{}}
	for _, from := range d.postBuild.SubstituteFrom {
		if data, known := c.find(d.by.Text("metadata.namespace")+"/"+from.Name, d.cluster); known && from.Kind == "ConfigMap" {
			maps.Copy(v.values, data)
		} else {
			v.incomplete = true
		}
	}
	maps.Copy(v.values, d.postBuild.Substitute)
	return v
}

// expression matches an escaped dollar sign, ${name}, and ${name:=default} in its several spellings.
var expression = regexp.MustCompile(`\$\$|\$\{([A-Za-z_]\w*)(?:(?::?=|:-)([^${}]*))?\}`)

// substitute leaves a variable whose value is not known, and an expression such as ${name/a/b}, for the check to report.
// It stops once the text is past the size of any object.
func (v variables) substitute(text []byte) []byte {
	if len(v.values) == 0 {
		return text
	}
	size := len(text)
	return expression.ReplaceAllFunc(text, func(match []byte) []byte {
		part := expression.FindSubmatch(match)
		value, known := v.values[string(part[1])]
		switch size += len(value); {
		case bytes.Equal(match, []byte("$$")):
			return match[:1]
		case !known && v.incomplete, size > maxFileBytes:
			return match
		case value == "":
			return part[2]
		}
		return []byte(strings.ReplaceAll(value, "\n", ""))
	})
}
