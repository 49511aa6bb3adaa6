package audit_test

import (
	"context"
	"fmt"
	"testing"

	. "github.com/onsi/gomega"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/hostfence/hostfence/api/v1beta3"
	"github.com/hostfence/hostfence/internal/audit"
	"github.com/hostfence/hostfence/internal/hosts/hostname"
	"github.com/hostfence/hostfence/internal/inventory"
	"github.com/hostfence/hostfence/internal/settings"
	"github.com/hostfence/hostfence/internal/tenancy/defaults"
)

func TestImpactOfNewDefaults(t *testing.T) {
	g, inv := NewWithT(t), inventory.New()
	stored := []v1beta3.Tenant{*tenantUnder("own", "apps.dev")}
	for i := range 1000 {
		stored = append(stored, v1beta3.Tenant{ObjectMeta: metav1.ObjectMeta{Name: fmt.Sprintf("t%03d", i)}})
	}
	for _, tenant := range stored {
		inv.SetTenant(&tenant)
		inv.SetNamespace(tenant.Name, tenant.Name)
		inv.SetObject(ingressFor(tenant.Name, hostname.Name(tenant.Name+".apps.dev")))
	}
	auditor := audit.New(inv, settings.Inputs{}.Settings())
	under := func(domain string) []audit.Change {
		return audit.ChangesOf(stored, nil, defaults.New(&tenantUnder("", domain).Spec))
	}
	g.Expect(under("apps.dev")).To(HaveLen(1000), "a Tenant that sets the field does not change")
	g.Expect(auditor.ImpactOfAll(t.Context(), under("{{ TENANT.NAME }}.apps.dev"))).To(BeEmpty())

	warnings := auditor.ImpactOfAll(t.Context(), under("other.dev"))
	g.Expect(warnings).To(HaveLen(9))
	g.Expect(warnings[0]).To(Equal(`Impact: Ingress t000/web would be in violation: HostNotAllowed for "t000.apps.dev".`))
	g.Expect(warnings[8]).To(Equal("Impact: 992 more are not shown."))

	inv.SetNamespace("t000-dev", "own")
	listing := defaults.New(&v1beta3.TenantSpec{Namespaces: v1beta3.Namespaces{WithTenantPrefix: []string{"dev"}}})
	g.Expect(auditor.ImpactOfAll(t.Context(), audit.ChangesOf(stored, nil, listing))).To(ConsistOf(HavePrefix(
		`Impact: Tenant "t000" would be invalid: spec.namespaces.withTenantPrefix[0]: Invalid value: "t000-dev": this namespace belongs to tenant "own"`)))

	expired, cancel := context.WithTimeout(t.Context(), 0)
	defer cancel()
	g.Expect(auditor.ImpactOfAll(expired, under("other.dev"))).To(Equal([]string{"Impact: the check ran out of time, so there may be more."}))
}
