package decode

import (
	"fmt"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"
	"golang.org/x/text/unicode/norm"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/hostfence/hostfence/api/v1alpha1"
	"github.com/hostfence/hostfence/api/v1beta3"
	"github.com/hostfence/hostfence/internal/cli/manifest"
	"github.com/hostfence/hostfence/internal/hosts/claims"
	"github.com/hostfence/hostfence/internal/tenancy/rulepolicy"
)

// Kinds are those that are judged for more than their hosts, and those that generate objects.
func Kinds() []schema.GroupKind {
	all := []schema.GroupKind{
		{Group: v1beta3.GroupVersion.Group, Kind: "Tenant"},
		{Group: v1alpha1.GroupVersion.Group, Kind: "RouteService"},
		{Group: "template.openshift.io", Kind: "Template"},
		{Group: "apps.openshift.io", Kind: "DeploymentConfig"},
		{Group: "helm.toolkit.fluxcd.io", Kind: "HelmRelease"},
		{Group: "kustomize.toolkit.fluxcd.io", Kind: "Kustomization"},
		{Group: "kustomize.config.k8s.io", Kind: "Kustomization"},
		{Group: "argoproj.io", Kind: "Application"},
		{Group: "argoproj.io", Kind: "ApplicationSet"},
	}
	for _, k := range rulepolicy.Kinds() {
		all = append(all, k.GroupKind())
	}
	return all
}

// CheckKind refuses a near miss of a kind that is judged or generates one that is, which would
// otherwise pass as unrelated. A kind of the same name in another group is unrelated.
func CheckKind(d manifest.Document) error {
	judged := Kinds()
	for _, k := range claims.Kinds() {
		if !k.AnnotatedOnly() {
			judged = append(judged, k.GroupKind)
		}
	}
	for _, want := range judged {
		switch {
		case !IsNearMiss(d.GVK.Group, want.Group) || !IsNearMiss(d.GVK.Kind, want.Kind):
		case d.GVK.Kind != want.Kind:
			return d.Invalid("kind", "there is no %q; write %s", d.GVK.Kind, want.Kind)
		case d.GVK.Group != want.Group:
			return d.Invalid("apiVersion", "the group of %s is %s, not %q", want.Kind, want.Group, d.GVK.Group)
		}
	}
	return nil
}

// checkNamespaceKey refuses a key such as "namepsace", which would put the object in another namespace.
func checkNamespaceKey(d manifest.Document) error {
	for _, key := range d.Keys("metadata") {
		if key != "namespace" && IsNearMiss(key, "namespace") {
			return &manifest.Error{Position: d.At("metadata[" + key + "]"), Problem: fmt.Sprintf("metadata: there is no field %q; write namespace", key)}
		}
	}
	return nil
}

// IsNearMiss ignores case, width, surrounding space and one slip: a character added, dropped or changed, or two swapped.
func IsNearMiss(written, want string) bool {
	a, b := []rune(strings.ToLower(strings.TrimSpace(norm.NFKC.String(written)))), []rune(strings.ToLower(want))
	if len(a) > len(b)+1 {
		return false
	}
	// A swap counts as two edits. Two edits of any other sort may make another kind: TCPRoute from TLSRoute.
	edits := levenshtein.ComputeDistance(string(a), string(b))
	return edits <= 1 || edits == 2 && slices.Equal(slices.Sorted(slices.Values(a)), slices.Sorted(slices.Values(b)))
}
