package gateway

import (
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
	v1 "sigs.k8s.io/gateway-api/apis/v1"

	. "github.com/hostfence/hostfence/internal/testing/fixture"
)

var _ = Describe("Tenants", func() {
	It("stops serving a host that the Tenant revokes, and serves it when it is granted again", func() {
		s := newSite()
		route := s.serve()
		s.SetPolicy(ctx, &Policy{Allowed: []string{s.Host("other")}})
		Expect(awaitGateway(s.gateway, "Accepted", "False", "ListenersNotValid")).To(Mention("may not use", s.host))
		Expect(s.gateway.Status.Listeners).To(HaveEach(HaveField("Conditions", ContainElement(HaveField("Reason", "HostNotAllowed")))))
		awaitRoute(route, "Accepted", "False", "InvalidListener")
		expectOnBoth(s.host, HaveStatus(404))

		s.SetPolicy(ctx, &Policy{Allowed: []string{s.host}})
		awaitOnBoth(s.host, ComeFrom(s.Name))
	})

	DescribeTable("lets no tenant answer for another's name", func(listener func(wide *Tenant) string) {
		wide, holder := cluster.NewTenant(ctx), cluster.NewTenant(ctx)
		served, plainOnly, elsewhere := wide.Host("served"), wide.Host("plain"), wide.Host("ingress")
		wide.SetPolicy(ctx, &Policy{AllowedDomains: []string{wide.Domain}, AllowCatchAll: new(true)})
		w := siteOf(wide, listener(wide))
		w.route("", Rule("/", w.web))
		for _, host := range []string{wide.Host("free"), served, plainOnly, elsewhere} {
			awaitOnBoth(host, ComeFrom(wide.Name))
		}

		By("giving three of the names to another tenant")
		holder.SetPolicy(ctx, &Policy{Allowed: []string{served, plainOnly, elsewhere}})
		Expect(cluster.Create(ctx, Ingress(holder.Namespace, elsewhere))).To(Succeed())
		h := siteOf(holder, served, plainOnly)
		Expect(cluster.Edit(ctx, h.gateway, func() { h.gateway.Spec.Listeners = h.gateway.Spec.Listeners[:3] })).To(Succeed())
		route := h.route(served+" "+plainOnly, Rule("/own", h.web))
		awaitGateway(h.gateway, "Programmed", "True", "Programmed")
		awaitRoute(route, "Accepted", "True", "Accepted")

		expectOnBoth(served+"/own", ComeFrom(holder.Name))
		expectOnBoth(served+"/other", HaveStatus(404))
		expectOnBoth(elsewhere, HaveStatus(404))
		Expect(send("GET", "http://"+plainOnly+"/own")).To(ComeFrom(holder.Name))
		Expect(send("GET", "https://"+plainOnly+"/own")).To(HaveStatus(404))
		expectOnBoth(wide.Host("free"), ComeFrom(wide.Name))
		for _, spelling := range []string{strings.ToUpper(elsewhere), elsewhere + ".", elsewhere + ":8080"} {
			expectOnBoth(wide.Host("free"), HaveStatus(404), "Host: "+spelling)
		}

		By("removing the holder's Gateway")
		Expect(cluster.Delete(ctx, h.gateway)).To(Succeed())
		awaitOnBoth(served+"/own", HaveStatus(404))
	},
		Entry("through a wildcard", func(wide *Tenant) string { return wide.Host("*") }),
		Entry("through a catch-all", func(*Tenant) string { return "" }),
	)

	DescribeTable("keeps only the names that a tenant holds", func(reason string, damage func(*Tenant) error) {
		s := newSite()
		s.serve()
		Eventually(cluster.Kubectl).WithArguments(ctx, "", "get", "hostclaims").Should(ContainSubstring(s.host))

		late := Gateway(s.Namespace, s.Host("late"))
		late.Spec.GatewayClassName = "hostfence"
		route := HTTPRoute(s.Namespace, s.Host("late"))
		route.Spec.ParentRefs, route.Spec.Rules = []v1.ParentReference{ParentRef(late, "")}, []v1.HTTPRouteRule{Rule("/", s.web)}
		Expect(cluster.WithoutWebhooks(ctx, func() error {
			Expect(damage(s.Tenant)).To(Succeed())
			Expect(cluster.Create(ctx, late)).To(Succeed())
			return cluster.Create(ctx, route)
		})).To(Succeed())

		awaitGateway(late, "Accepted", "False", "ListenersNotValid")
		Expect(late.Status.Listeners[0].Conditions).To(ContainElement(And(HaveField("Type", "Accepted"), HaveField("Reason", reason))))
		awaitRoute(route, "Accepted", "False", "InvalidListener")
		expectOnBoth(s.Host("late"), HaveStatus(404))
		expectOnBoth(s.host, ComeFrom(s.Name))
	},
		Entry("while its Tenant is missing", "TenantNotFound", func(t *Tenant) error {
			err := cluster.Delete(ctx, t.Object(nil))
			Eventually(cluster.Get).WithArguments(ctx, client.ObjectKey{Name: t.Name}, t.Object(nil)).Should(MatchError(ContainSubstring("not found")))
			return err
		}),
		Entry("while its Tenant is broken", "PolicyInvalid", func(t *Tenant) error {
			err := t.WritePolicy(ctx, &Policy{AllowedRegex: "("})
			t.AwaitReady(ctx, metav1.ConditionFalse)
			return err
		}),
	)
})
