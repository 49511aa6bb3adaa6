package tenancy

import (
	"maps"
	"slices"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/hostfence/hostfence/internal/tenancy/quota"
)

func limitRange(in Inputs, _ *corev1.Namespace) []Object {
	if spec := quota.LimitRange(in.Quota); spec != nil {
		return []Object{&corev1.LimitRange{Spec: *spec}}
	}
	return nil
}

func updateLimitRange(stored, want *corev1.LimitRange) bool {
	delete(stored.Labels, quota.InheritedLabel)
	stored.Spec = want.Spec
	return true
}

// resourceQuota starts with no share of the budget. The quota controller gives it one.
func resourceQuota(in Inputs, _ *corev1.Namespace) []Object {
	if spec := quota.ResourceQuota(in.Quota); spec != nil {
		return []Object{&corev1.ResourceQuota{ObjectMeta: metav1.ObjectMeta{Annotations: map[string]string{quota.ShareAnnotation: ""}}, Spec: *spec}}
	}
	return nil
}

func updateResourceQuota(stored, want *corev1.ResourceQuota) bool {
	if stored.Labels[OwnerLabel] != want.Labels[OwnerLabel] {
		// A share is a part of one tenant's budget, and does not move with the namespace.
		metav1.SetMetaDataAnnotation(&stored.ObjectMeta, quota.ShareAnnotation, "")
	}
	if since := want.Annotations[quota.InForceAnnotation]; since != "" {
		metav1.SetMetaDataAnnotation(&stored.ObjectMeta, quota.InForceAnnotation, since)
	}
	delete(stored.Labels, quota.InheritedLabel)
	sameScope := quota.SameScope(stored, want)
	stored.Spec = want.Spec
	return sameScope
}

// The API server asks hostfence for room in the budget only in namespaces with these labels. Their prefix keeps members from changing them.
const (
	// BudgetUsageLabel says that the budget limits Pods, PersistentVolumeClaims, Services or ResourceClaims.
	BudgetUsageLabel = "rules.hostfence.dev/budget-usage"
	// BudgetSecretsLabel says that it limits the number of Secrets.
	BudgetSecretsLabel = "rules.hostfence.dev/budget-secrets"
	// BudgetCountsLabel says that it limits the number of objects of some other kind.
	BudgetCountsLabel = "rules.hostfence.dev/budget-counts"
)

// BudgetLabels returns the labels for a namespace whose share may be less than these limits.
func BudgetLabels(hard corev1.ResourceList) map[string]string {
	set := map[string]string{}
	for name := range hard {
		switch {
		case name == corev1.ResourceSecrets || name == "count/secrets":
			set[BudgetSecretsLabel] = "true"
		case quota.CountsOtherKind(name):
			set[BudgetCountsLabel] = "true"
		default:
			set[BudgetUsageLabel] = "true"
		}
	}
	return set
}

// BudgetLabelsFor returns the labels for a namespace that should have the guards want, and has those in have. The stored
// ones count too, since they stay if the Quota cannot be read. A sole namespace needs no label once its share is the whole budget.
func BudgetLabelsFor(want, have []Item, sole bool) map[string]string {
	stored := &corev1.ResourceQuota{}
	for _, guard := range have {
		if q, isQuota := guard.Object.(*corev1.ResourceQuota); isQuota && q.Name == quota.ObjectName {
			stored = q
		}
	}
	set := map[string]string{}
	for _, guard := range slices.Concat(want, have) {
		if q, isQuota := guard.Object.(*corev1.ResourceQuota); isQuota && !(sole && quota.ShareCovers(stored, q.Spec.Hard)) {
			maps.Copy(set, BudgetLabels(q.Spec.Hard))
		}
	}
	return set
}

func uncounted(stored Object) string {
	if quota.Counted(stored.(*corev1.ResourceQuota)) {
		return ""
	}
	return "kube-controller-manager has not counted it"
}
