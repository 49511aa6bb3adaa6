package describe

import (
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/hostfence/hostfence/api/v1beta3"
	"github.com/hostfence/hostfence/internal/tenancy/quota"
)

// QuotaUse comes from the Tenant's status, since a member may not read the Quota.
type QuotaUse struct {
	Name string              `json:"name"`
	Hard corev1.ResourceList `json:"hard,omitempty"`
	Used corev1.ResourceList `json:"used,omitempty"`
	Left corev1.ResourceList `json:"left,omitempty"`
	// Problem says why the Quota is not in force.
	Problem string `json:"problem,omitempty"`
}

// Quota is nil if the Tenant names none.
func Quota(t *v1beta3.Tenant) *QuotaUse {
	if t.Spec.Quota == "" {
		return nil
	}
	use := &QuotaUse{Name: t.Spec.Quota}
	if figures := t.Status.Quota; figures != nil {
		use.Hard, use.Used, use.Left = figures.Hard, figures.Used, quota.Left(figures)
	}
	if c := meta.FindStatusCondition(t.Status.Conditions, v1beta3.ConditionQuotaEnforced); c == nil {
		use.Problem = "hostfence has not applied it yet."
	} else if c.Status != metav1.ConditionTrue {
		use.Problem = c.Message
	}
	return use
}
