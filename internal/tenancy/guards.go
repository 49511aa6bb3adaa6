package tenancy

import (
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
	// BudgetUsageLabel says that the shared budget limits Pods, PersistentVolumeClaims or Services.
	BudgetUsageLabel = "rules.hostfence.dev/budget-usage"
	// BudgetCountsLabel says that it limits the number of objects of some other kind.
	BudgetCountsLabel = "rules.hostfence.dev/budget-counts"
)

// BudgetLabels returns the labels for the namespaces that share these limits. A sole namespace has them all as its share, and needs none.
func BudgetLabels(hard corev1.ResourceList) map[string]string {
	set := map[string]string{}
	for name := range hard {
		if quota.CountsOtherKind(name) {
			set[BudgetCountsLabel] = "true"
		} else {
			set[BudgetUsageLabel] = "true"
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
