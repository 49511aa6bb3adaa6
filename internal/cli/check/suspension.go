package check

import (
	"context"
	"slices"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"

	"github.com/hostfence/hostfence/api/v1beta3"
	"github.com/hostfence/hostfence/internal/cli/cluster"
	"github.com/hostfence/hostfence/internal/hosts/policy"
	"github.com/hostfence/hostfence/internal/tenancy/rulepolicy"
	"github.com/hostfence/hostfence/internal/tenancy/rules"
)

// leftSuspended returns the suspension that a deleted Tenant has left on the namespace, or "".
func leftSuspended(s *cluster.State, namespace string) string {
	if tenant := s.TenantOf[namespace]; tenant == "" || s.Tenants[tenant] != nil {
		return ""
	}
	return rules.WhySuspended(s.Namespaces[namespace].Labels, s.Namespaces[namespace].Annotations)
}

// policyIn returns the tenant's policy as the webhook has it in the namespace.
func policyIn(s *cluster.State, tenant, namespace string) *policy.Policy {
	if why := leftSuspended(s, namespace); why != "" && s.TenantOf[namespace] == tenant {
		return policy.MissingAndSuspended(tenant, why)
	}
	return s.Inventory.Policy(tenant)
}

// rulesIn returns those of the namespace's tenant, or nil if none are known. Of a deleted Tenant's, only its suspension is.
func rulesIn(s *cluster.State, rulesOf map[string]*Rules, tenant, namespace string) *Rules {
	why := leftSuspended(s, namespace)
	if why == "" {
		return rulesOf[tenant]
	}
	r := RulesOf(s, &v1beta3.Tenant{ObjectMeta: metav1.ObjectMeta{Name: tenant}})
	r.leftSuspended = why
	return r
}

// suspensionViolations are those of writing the object to a namespace that its deleted Tenant left suspended.
func (r *Rules) suspensionViolations(ctx context.Context, kind rulepolicy.Kind, namespace string, object, stored runtime.Object) []rulepolicy.Violation {
	ns := &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: namespace, Labels: map[string]string{v1beta3.TenantLabel: r.tenant.Name}}}
	rules.SetSuspension(&ns.ObjectMeta, r.leftSuspended)
	return slices.DeleteFunc(kind.Judge(ctx, ns, object, stored), func(v rulepolicy.Violation) bool { return v.Reason != string(v1beta3.TenantSuspended) })
}

// suspensionBreach stands for all that a suspended tenant may not do. Its stored hosts are no violations: they stay its own.
func suspensionBreach(t *v1beta3.Tenant) Breach {
	return Breach{
		Tenant: t.Name, Kind: "Tenant", Name: t.Name, Field: "spec.suspended", Value: t.Spec.Suspended.Reason, Reason: string(v1beta3.TenantSuspended),
		Message: "Members can only read, and no new Pod or host is admitted, while it is suspended: " + t.WhySuspended(),
	}
}
