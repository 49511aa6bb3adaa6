package tenancy

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/sets"
	psa "k8s.io/pod-security-admission/api"

	"github.com/hostfence/hostfence/api/v1beta3"
)

// ReviewRequest judges the name and metadata of a namespace that an owner asks for. t must have selfService.
// own is hostfence's namespace, and listedBy are the Tenants that list the name.
func ReviewRequest(t *v1beta3.Tenant, ns *metav1.ObjectMeta, own string, listedBy []string) (all []Refusal) {
	if problem := nameProblem(t, ns.Name, own, listedBy); problem != "" {
		all = append(all, Refusal{"metadata.name", ReasonNameNotAllowed, fmt.Sprintf("tenant %q may not create %q: %s.", t.Name, ns.Name, problem)})
	}
	given, allowed := Metadata(t, &metav1.ObjectMeta{Name: ns.Name}), regexp.MustCompile(allowedKeys(t.Spec.Namespaces.SelfService))
	given.Labels[v1beta3.TenantLabel], given.Labels[corev1.LabelMetadataName] = t.Name, ns.Name
	given.Annotations[SelfServiceMark] = t.Name
	if level := t.Spec.PodSecurity.Level; level != "" {
		given.Labels[psa.EnforceLevelLabel] = string(level)
	}
	review := func(path string, have, given map[string]string) {
		for _, key := range slices.Sorted(maps.Keys(have)) {
			// An owner may repeat what the Tenant sets, for a cluster policy that requires it of a new namespace.
			if value, set := given[key]; set && value == have[key] || !set && allowed.MatchString(key) && !ownKey.MatchString(key) {
				if !set && strings.HasPrefix(key, psa.EnforceLevelLabel) && have[key] != string(psa.LevelRestricted) {
					all = append(all, Refusal{path + "[" + key + "]", ReasonMetadataNotAllowed, fmt.Sprintf(
						"tenant %q may not choose its Pod Security level. Remove the label, or ask your platform team to set spec.podSecurity.", t.Name)})
				}
				continue
			}
			all = append(all, Refusal{path + "[" + key + "]", ReasonMetadataNotAllowed, fmt.Sprintf("tenant %q may not set this key. %s", t.Name, metadataAllowance(t))})
		}
	}
	annotations := maps.Clone(ns.Annotations)
	delete(annotations, TTL)
	delete(annotations, corev1.LastAppliedConfigAnnotation)
	review("metadata.labels", ns.Labels, given.Labels)
	review("metadata.annotations", annotations, given.Annotations)
	if text, set := ns.Annotations[TTL]; set {
		if problem := ttlProblem(t.Spec.Namespaces.SelfService, text); problem != "" {
			problem += "."
			if _, malformed := ParseTTL(text); malformed == nil {
				problem += t.Defaulted.Note("namespaces.selfService.maxTTL")
			}
			all = append(all, Refusal{"metadata.annotations[" + TTL + "]", ReasonMetadataNotAllowed, problem})
		}
	}
	if len(ns.Finalizers) > 0 {
		all = append(all, Refusal{"metadata.finalizers", ReasonMetadataNotAllowed, "a finalizer would keep the namespace after its owners have lost access. Remove it."})
	}
	return all
}

func nameProblem(t *v1beta3.Tenant, name, own string, listedBy []string) string {
	switch err := (Listed{Name: name}).Check(own); {
	case !strings.HasPrefix(name, t.Name+"-"):
		return fmt.Sprintf("the name must begin with %q", t.Name+"-")
	case err != nil:
		return err.Detail
	case Lists(t, name):
		return "the Tenant lists it, so hostfence creates it"
	case len(listedBy) > 0:
		return "another tenant lists it; choose another name"
	case hasSandboxes(t) && strings.HasSuffix(name, sandboxSuffix):
		return fmt.Sprintf("names that end in %q are kept for sandboxes; choose another name", sandboxSuffix)
	}
	return ""
}

func metadataAllowance(t *v1beta3.Tenant) string {
	return fmt.Sprintf("Allowed: %q, except what the Tenant or hostfence sets. For anything else, ask your platform team to extend spec.namespaces.selfService.allowedMetadata.",
		t.Spec.Namespaces.SelfService.AllowedMetadata) + t.Defaulted.Note("namespaces.selfService.allowedMetadata")
}

// ReviewCount refuses one more self-service namespace if the tenant has its max. Read the tenant's
// namespaces after t: a name leaves status.namespaceReservations only once its namespace has the mark.
func ReviewCount(t *v1beta3.Tenant, name string, namespaces []metav1.PartialObjectMetadata) []Refusal {
	others := sets.New[string]()
	for _, r := range t.Status.NamespaceReservations {
		others.Insert(r.Name)
	}
	for i := range namespaces {
		if IsSelfService(&namespaces[i]) {
			others.Insert(namespaces[i].Name)
		}
	}
	if limit := int(t.Spec.Namespaces.SelfService.Max); others.Delete(name).Len() >= limit {
		return []Refusal{{"metadata.name", ReasonLimitReached, fmt.Sprintf(
			"tenant %q may not create %q: the limit of self-service namespaces is %d, and it has %d. Delete one, or ask your platform team to raise spec.namespaces.selfService.max.",
			t.Name, name, limit, others.Len()) + t.Defaulted.Note("namespaces.selfService.max")}}
	}
	return nil
}
