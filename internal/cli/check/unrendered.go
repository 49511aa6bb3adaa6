package check

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/hostfence/hostfence/internal/cli/decode"
	"github.com/hostfence/hostfence/internal/cli/manifest"
	"github.com/hostfence/hostfence/internal/cli/render"
	"github.com/hostfence/hostfence/internal/hosts/claims"
	"github.com/hostfence/hostfence/internal/tenancy/rulepolicy"
)

const decryptHint = `decrypt it first, as in "sops decrypt FILE | hostfence check -f -".`

func refOf(d manifest.Document) claims.Ref {
	return claims.Ref{Kind: d.GVK.Kind, Namespace: d.Text("metadata.namespace"), Name: d.Text("metadata.name")}
}

// addGenerator is for an object from which another tool makes objects. It reports false for any other.
func (in *input) addGenerator(d manifest.Document) bool {
	if render.IsDeployer(d) {
		in.summary.OtherKinds++ // What it deploys is built, or is among the input's gaps.
		return true
	}
	var message string
	switch d.GVK.GroupKind().String() {
	case "Kustomization.kustomize.config.k8s.io", "Component.kustomize.config.k8s.io", "Kustomization":
		message = "kustomize builds only a kustomization.yaml in its folder; give that folder with -f."
	case "HelmRelease.helm.toolkit.fluxcd.io", "HelmChart.helm.cattle.io", "Release.helm.crossplane.io":
		message = "its objects come from a Helm chart; " + render.HelmHint
	case "ApplicationSet.argoproj.io":
		message = "its Applications are generated in the cluster; " + render.PipeHint
	default:
		embedded := d.Embedded()
		i := slices.IndexFunc(embedded, func(gvk schema.GroupVersionKind) bool {
			// A core kind, such as a StatefulSet's PersistentVolumeClaim, is most often only a template.
			_, hasRules := rulepolicy.Find(gvk.GroupKind())
			return hasRules && gvk.Group != "" ||
				strings.Contains(gvk.Group, ".") && slices.ContainsFunc(in.Extractor.Kinds(), func(k claims.Kind) bool { return k.GroupKind == gvk.GroupKind() })
		})
		if i < 0 {
			return false
		}
		message = fmt.Sprintf("it holds an object of kind %s for another controller to create; check that object by itself.", embedded[i].Kind)
	}
	in.skip(d.Position, refOf(d), "", reasonNotRendered, message)
	return true
}

// addUnrendered reports text that another tool turns into objects, unless it is a template that plainly yields none that is judged.
func (in *input) addUnrendered(u manifest.Unrendered) {
	in.nonEmpty[u.File] = true
	if kinds := u.Kinds(); u.Form != manifest.Chart && kinds != nil && !slices.ContainsFunc(kinds, in.mayBeJudged) {
		in.summary.OtherKinds += len(kinds)
		return
	}
	reason, message := reasonNotRendered, "this is a template; "+render.PipeHint
	switch u.Form {
	case manifest.Chart:
		if u.File = cmp.Or(manifest.ChartOf(u.File), filepath.Clean(u.File)); in.charts[u.File] {
			return
		}
		in.charts[u.File] = true
		message = "this is part of a Helm chart; " + render.HelmHint
	case manifest.Program:
		message = "this is a program that may print objects; run it first, and pipe the result into -f -."
	case manifest.Encrypted:
		reason, message = reasonEncrypted, "this object is encrypted; "+decryptHint
	case manifest.Template:
	}
	in.skip(u.Position, claims.Ref{}, "", reason, message)
}

// mayBeJudged reports whether an object of the kind, in some group, is judged or may generate one that is.
func (in *input) mayBeJudged(kind string) bool {
	return slices.ContainsFunc(in.Extractor.Kinds(), func(k claims.Kind) bool { return k.Kind == kind }) ||
		slices.ContainsFunc(decode.Kinds(), func(k schema.GroupKind) bool { return k.Kind == kind }) || kind == "List"
}
