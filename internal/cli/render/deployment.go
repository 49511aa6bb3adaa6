package render

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/labels"
	"sigs.k8s.io/kustomize/api/resource"
	"sigs.k8s.io/kustomize/api/types"
	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/hostfence/hostfence/internal/cli/manifest"
)

// A deployment is one folder that a Flux Kustomization or an Argo CD Application applies, with what that adds.
type deployment struct {
	// by is the deployer, parent is the build that it came from, and field is where it names the folder.
	by            manifest.Document
	parent        *build
	field, folder string
	// cluster is the folder from which the chain of deployers that led here began.
	cluster string
	// identity is equal for two deployments with the same settings.
	identity string
	// settings go into the folder's kustomization.
	settings                types.Kustomization
	ignoreMissingComponents bool
	// directory is nil if kustomize builds the folder.
	directory *directory
	// defaultNamespace is for the objects that have none.
	defaultNamespace string
	metadata         types.ObjectMeta
	postBuild        postBuild
	variables        variables
	// waits counts how often the deployment was put off for a missing ConfigMap.
	waits int
}

func deployerGroups() []string { return []string{"kustomize.toolkit.fluxcd.io", "argoproj.io"} }

// IsDeployer reports whether the object is a Flux Kustomization or an Argo CD Application.
func IsDeployer(d manifest.Document) bool {
	return slices.Contains([]string{"Kustomization.kustomize.toolkit.fluxcd.io", "Application.argoproj.io"}, d.GVK.GroupKind().String())
}

func gapAt(d manifest.Document, field, message string) Gap {
	at := d.At(field)
	at.Overlay = ""
	return Gap{at, d.GVK.Kind, d.Text("metadata.namespace"), d.Text("metadata.name"), field, message}
}

// deploymentsOf returns the folders of the repository that a deployer among the build's objects applies. Its other sources are gaps.
func (b *build) deploymentsOf(by manifest.Document, cluster string) (found []*deployment) {
	read := b.readApplication
	if by.GVK.Kind == "Kustomization" {
		read = b.readFluxKustomization
	}
	data, err := by.JSON()
	if err == nil {
		found, err = read(by, data)
	}
	if wrongType, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		err = fmt.Errorf("a %s is not allowed at %s", wrongType.Value, strings.ToLower(wrongType.Field))
	}
	if err != nil {
		b.gaps = append(b.gaps, gapAt(by, "spec", fmt.Sprintf("what it deploys is not known: %v; correct that, or %s", err, PipeHint)))
	}
	for _, d := range found {
		d.by, d.parent, d.cluster, d.identity = by, b, cluster, d.field+string(data)
	}
	return found
}

// locate is empty, after noting a gap, unless the path in a deployer's field is a folder of the repository. Many
// repositories are deployed from their root, so the root above the deployer itself counts only for Flux's bootstrap.
func (b *build) locate(by manifest.Document, field string) string {
	file, path := manifest.Canonical(by.File), filepath.Clean("/" + by.Text(field))[1:]
	if written := filepath.Clean(by.Text(field)); by.GVK.Kind == "Application" && !filepath.IsLocal(written) {
		b.gaps = append(b.gaps, gapAt(by, field, "Argo CD refuses a path that is absolute or leaves the repository; write it from the repository's root."))
		return ""
	}
	folder := b.repo.findFolder(path, file)
	if folder == "" || path == "" && within(folder, file) && by.Text("spec.sourceRef.name") != "flux-system" {
		b.gaps = append(b.gaps, gapAt(by, field, fmt.Sprintf("it deploys the folder %q of a repository, which is not in the input; add it with -f.", cmp.Or(path, "."))))
		return ""
	}
	return folder
}

// keepOwn, as a part of a deployer's image, keeps that part of the kustomization's entry. It is Argo CD's spelling.
const keepOwn = "*"

// edit changes the folder's kustomization in place, as both deployers do: their name prefix replaces its own, for example.
func (d *deployment) edit(k *types.Kustomization) {
	s := d.settings
	k.Namespace, k.NamePrefix, k.NameSuffix = cmp.Or(s.Namespace, k.Namespace), cmp.Or(s.NamePrefix, k.NamePrefix), cmp.Or(s.NameSuffix, k.NameSuffix)
	k.Patches, k.Labels, k.Replicas = append(k.Patches, s.Patches...), append(k.Labels, s.Labels...), append(k.Replicas, s.Replicas...)
	for _, component := range s.Components {
		if !slices.Contains(k.Components, component) && (!d.ignoreMissingComponents || isFolder(resolve(d.folder, component))) {
			k.Components = append(k.Components, component)
		}
	}
	for _, image := range s.Images {
		i := slices.IndexFunc(k.Images, func(own types.Image) bool { return own.Name == image.Name })
		if i < 0 {
			i, k.Images = len(k.Images), append(k.Images, types.Image{Name: image.Name})
		}
		own := &k.Images[i]
		for field, value := range map[*string]string{&own.NewName: image.NewName, &own.NewTag: image.NewTag, &own.Digest: image.Digest} {
			if value != keepOwn {
				*field = value
			}
		}
	}
	k.CommonAnnotations = labels.Merge(k.CommonAnnotations, s.CommonAnnotations)
}

// finish returns a built object as it is applied. d may be nil.
func (d *deployment) finish(r *resource.Resource) ([]byte, error) {
	if d == nil {
		return r.AsYAML()
	}
	var filters []yaml.Filter
	if d.defaultNamespace != "" && r.GetNamespace() == "" && !r.GetGvk().IsClusterScoped() {
		filters = append(filters, yaml.Tee(yaml.SetK8sNamespace(d.defaultNamespace)))
	}
	for key, value := range d.metadata.Labels {
		filters = append(filters, yaml.Tee(yaml.SetLabel(key, value)))
	}
	for key, value := range d.metadata.Annotations {
		filters = append(filters, yaml.Tee(yaml.SetAnnotation(key, value)))
	}
	if err := r.PipeE(filters...); err != nil {
		return nil, err
	} else if d.directory != nil {
		return yaml.Marshal(r.YNode()) // AsYAML would turn "hostNetwork: yes" into text.
	}
	text, err := r.AsYAML()
	if err != nil || r.GetLabels()[substituteKey] == "disabled" || r.GetAnnotations()[substituteKey] == "disabled" {
		return text, err
	}
	return d.variables.substitute(text), nil
}

// listFolder returns what a deployer takes from a folder with no kustomization: its manifests, and for Flux each
// kustomization below it. The paths are relative to the build's folder.
func (v *view) listFolder(folder string) (paths []string) {
	entries, err := os.ReadDir(folder)
	if err != nil {
		_ = v.refuse(v.at, err.Error())
	}
	directory := v.deployment.directory
	for _, e := range entries {
		path := filepath.Join(folder, e.Name())
		relative, _ := filepath.Rel(v.folder, path)
		switch {
		case e.IsDir() && isHidden(path), manifest.IsKustomization(path):
		case e.IsDir() && directory == nil && kustomizationIn(path) != "":
			paths = append(paths, "./"+relative)
		case e.IsDir() && (directory == nil || directory.Recurse):
			paths = append(paths, v.listFolder(path)...)
		case directory != nil && filepath.Ext(path) == ".jsonnet" && directory.takes(relative):
			v.used[manifest.Canonical(path)] = true
			v.gaps = append(v.gaps, gapAt(v.deployment.by, v.deployment.field, fmt.Sprintf("%q is a Jsonnet program; %s", relative, PipeHint)))
		case isManifest(path) && directory.takes(relative) && v.repo.holds(manifest.Canonical(path)) && isFile(path):
			if text, err := v.repo.read(manifest.Canonical(path)); err != nil || bytes.Contains(text, []byte("apiVersion")) {
				paths, v.used[manifest.Canonical(path)] = append(paths, "./"+relative), true
			}
		}
	}
	return paths
}
