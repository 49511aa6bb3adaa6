package rules

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// Suspended is the key of a label and of an annotation on a suspended tenant's namespaces. The label selects the
// policies config/policy/suspended-*.yaml, so that no other namespace pays for them. The annotation is Tenant.WhySuspended.
const Suspended = prefix + "suspended"

// WhySuspended reads a namespace's suspension, which outlasts its Tenant. It is empty if there is none.
func WhySuspended(labels, annotations map[string]string) string {
	if _, labelled := labels[Suspended]; !labelled {
		return ""
	}
	if why := annotations[Suspended]; why != "" {
		return why
	}
	return `"".`
}

// SetSuspension writes Tenant.WhySuspended on a namespace, and changes none of its other rules. An empty why lifts the suspension.
func SetSuspension(ns *metav1.ObjectMeta, why string) {
	if why == "" {
		delete(ns.Labels, Suspended)
		delete(ns.Annotations, Suspended)
		return
	}
	metav1.SetMetaDataLabel(ns, Suspended, "true")
	metav1.SetMetaDataAnnotation(ns, Suspended, why)
}
