package tenancy

import (
	"maps"
	"slices"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"

	"github.com/hostfence/hostfence/api/v1beta3"
	"github.com/hostfence/hostfence/internal/tenancy/rules"
)

// Metadata returns the labels and annotations for one of the tenant's namespaces. It has the labels that SetPodSecurity
// wrote there, and the annotations that place its Pods, so that applying it neither drops nor overrides them.
func Metadata(t *v1beta3.Tenant, ns *metav1.ObjectMeta) v1beta3.Metadata {
	m := declaredMetadata(t, ns)
	maps.Copy(m.Labels, rules.PodSecurityLabels(ns))
	m.Annotations = labels.Merge(rules.Placement(ns), m.Annotations)
	return m
}

// SetPodSecurity writes the tenant's Pod Security level on one of its namespaces.
func SetPodSecurity(ns *metav1.ObjectMeta, t *v1beta3.Tenant, cluster rules.Cluster) {
	rules.SetPodSecurity(ns, t, declaredMetadata(t, ns).Labels, cluster)
}

// declaredMetadata lets specific entries win over a sandbox's, those over common ones, and later entries over earlier.
func declaredMetadata(t *v1beta3.Tenant, ns *metav1.ObjectMeta) v1beta3.Metadata {
	merged := v1beta3.Metadata{Labels: map[string]string{}, Annotations: map[string]string{}}
	add := func(m v1beta3.Metadata) {
		maps.Copy(merged.Labels, m.Labels)
		maps.Copy(merged.Annotations, m.Annotations)
	}
	add(t.Spec.Namespaces.Metadata.Common)
	add(sandboxMetadata(t, ns.Annotations[SandboxOf]))
	for _, specific := range t.Spec.Namespaces.Metadata.Specific {
		if slices.Contains(specific.Namespaces, ns.Name) {
			add(specific.Metadata)
		}
	}
	maps.DeleteFunc(merged.Labels, func(key, _ string) bool { return reservedLabel(key) })
	maps.DeleteFunc(merged.Annotations, func(key, _ string) bool { return reservedAnnotation(key) })
	return merged
}

// SetRules writes the tenant's rules on a namespace, and drops the keys of rules that somebody else has set.
func SetRules(ns *metav1.ObjectMeta, want v1beta3.Metadata) {
	reserved := func(key, _ string) bool { return rules.Reserved(key) && !rules.AboutPodSecurity(key) }
	rules.ClearPlacement(ns)
	maps.DeleteFunc(ns.Labels, reserved)
	maps.DeleteFunc(ns.Annotations, reserved)
	ns.Labels, ns.Annotations = labels.Merge(ns.Labels, want.Labels), labels.Merge(ns.Annotations, want.Annotations)
	rules.SetPlacement(ns)
}

// ClearRules removes all that a later installation would take for a rule, and what hostfence wrote for Pod Security and for placing Pods.
func ClearRules(ns *metav1.ObjectMeta) {
	rules.ClearPlacement(ns)
	own := rules.PodSecurityLabels(ns)
	maps.DeleteFunc(ns.Labels, func(key, _ string) bool { return own.Has(key) || key == WarningsLabel || rules.Reserved(key) })
	maps.DeleteFunc(ns.Annotations, func(key, _ string) bool { return rules.Reserved(key) })
}

// WarningsLabel is on the namespaces in which a stored object draws a warning about its hosts. Elsewhere the
// API server does not ask hostfence about an update that leaves the hosts alone.
const WarningsLabel = "hostfence.dev/host-warnings"

func reservedLabel(key string) bool {
	return key == v1beta3.TenantLabel || key == WarningsLabel || key == corev1.LabelMetadataName || rules.Reserved(key)
}

func reservedAnnotation(key string) bool {
	return slices.Contains(Marks(), key) || key == AllowedMetadata || key == MaxTTL || key == TTLStart || rules.Reserved(key)
}

// Reserved reports whether the key is one that Metadata leaves out.
func Reserved(key string) bool { return reservedLabel(key) || reservedAnnotation(key) }
