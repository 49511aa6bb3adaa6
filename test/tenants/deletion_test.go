package tenants

import (
	"context"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/hostfence/hostfence/api/v1beta3"
	. "github.com/hostfence/hostfence/internal/testing/fixture"
)

func beAlive() OmegaMatcher { return HaveField("DeletionTimestamp", BeNil()) }

// purged reports whether the namespace is terminating or gone.
func purged(name string) bool {
	GinkgoHelper()
	ns := named(name)
	err := cluster.Get(ctx, client.ObjectKeyFromObject(ns), ns)
	Expect(client.IgnoreNotFound(err)).To(Succeed())
	return err != nil || ns.DeletionTimestamp != nil
}

func purgingTeam(namespaces ...string) team {
	t := newTeam(namespaces...)
	t.Spec.Namespaces.OnDeletePurgeNamespaces = new(true)
	return t
}

var _ = Describe("Deleting a Tenant", func() {
	It("revokes its bindings, and leaves its namespaces labelled and fenced", func() {
		t := newTeam("dev").onboard()
		Expect(t.stored().Finalizers).To(BeEmpty())
		Expect(t.grants()).To(HaveLen(4))
		t.remove()
		Eventually(t.grants).Should(BeEmpty())
		Expect(namespace(t.ns("dev"))).To(And(beAlive(), HaveField("Labels", HaveKeyWithValue(TenantLabel, t.Name))))
		Eventually(cluster.DryRun).WithArguments(ctx, Ingress(t.ns("dev"), t.host("app"))).Should(BeDenied(v1beta3.TenantNotFound))

		By("re-creating it with purging on, which makes the namespace an adopted one")
		again := purgingTeam("dev")
		again.Name = t.Name
		again.onboard()
		Expect(again.grants()).To(HaveLen(4))
		again.remove()
		Expect(namespace(t.ns("dev"))).To(beAlive())
	})

	It("purges only the namespaces that were created for it and still carry its label", func() {
		t := purgingTeam("listed", "unlisted", "moved", "freed").onboard()
		Expect(t.stored().Finalizers).To(ConsistOf(purgeFinalizer))
		adopted, labelled, forged := cluster.NewNamespace(ctx, ""), cluster.NewNamespace(ctx, t.Name), cluster.NewNamespace(ctx, "")
		editNamespace(forged, func(m *metav1.ObjectMeta) { metav1.SetMetaDataAnnotation(m, createdFor, string(t.UID)) })
		byHand := namespace(forged)
		metav1.SetMetaDataLabel(&byHand.ObjectMeta, TenantLabel, t.Name)
		Expect(cluster.Update(ctx, byHand)).To(MatchError(ContainSubstring("metadata.annotations[" + createdFor + "]: TenantLabelProtected")))
		t.change(func(s *v1beta3.TenantSpec) {
			s.Namespaces.WithTenantPrefix, s.Namespaces.WithoutTenantPrefix = []string{"listed"}, []string{adopted, forged}
		})
		editNamespace(t.ns("moved"), func(m *metav1.ObjectMeta) { m.Labels[TenantLabel] = UniqueName("other") })
		editNamespace(t.ns("freed"), func(m *metav1.ObjectMeta) { delete(m.Labels, TenantLabel) })

		t.remove()
		Expect(purged(t.ns("listed"))).To(BeTrue())
		Expect(purged(t.ns("unlisted"))).To(BeTrue())
		for _, kept := range []string{adopted, labelled, forged, t.ns("moved"), t.ns("freed")} {
			Expect(purged(kept)).To(BeFalse(), kept)
		}
	})

	It("warns of the namespaces that go and of those whose names stay held", func() {
		t := purgingTeam("dev", "prod").onboard()
		adopted := cluster.NewNamespace(ctx, t.Name)
		deleting := func() []string {
			return Warnings(ctx, func(ctx context.Context) error { return cluster.Delete(ctx, t.stored(), client.DryRunAll) })
		}
		Eventually(deleting).Should(HaveExactElements(
			`These namespaces are deleted with Tenant "`+t.Name+`", and all that is in them: `+t.ns("dev")+", "+t.ns("prod")+".",
			"These namespaces stay, and the names that they use stay held until their objects are deleted: "+adopted+"."))
		t.change(func(s *v1beta3.TenantSpec) { s.Namespaces.OnDeletePurgeNamespaces = new(false) })
		Eventually(deleting).Should(ConsistOf(Mention("stay held", adopted, t.ns("dev"), t.ns("prod"))))
	})

	It("purges nothing once purging is switched off", func() {
		t := purgingTeam("dev").onboard()
		t.change(func(s *v1beta3.TenantSpec) { s.Namespaces.OnDeletePurgeNamespaces = new(false) })
		Expect(t.stored().Finalizers).To(BeEmpty())
		t.remove()
		Expect(namespace(t.ns("dev"))).To(beAlive())
	})

	It("purges nothing when the CRD itself is deleted", func() {
		t := purgingTeam("dev").onboard()
		kubectl("", "delete", "crd", "tenants.tenantoperator.stakater.com", "--timeout=2m")
		defer func() {
			kubectl("", "apply", "--server-side", "-f", "config/crd/tenantoperator.stakater.com_tenants.yaml")
			Eventually(func() error { return cluster.List(ctx, &v1beta3.TenantList{}) }).Should(Succeed())
			restart()
		}()
		Expect(namespace(t.ns("dev"))).To(And(beAlive(), HaveField("Labels", HaveKeyWithValue(TenantLabel, t.Name))))
	})
})
