package sharedgateway

import (
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	v1 "sigs.k8s.io/gateway-api/apis/v1"

	"github.com/hostfence/hostfence/api/v1beta3"
	. "github.com/hostfence/hostfence/internal/testing/fixture"
)

var _ = Describe("Tenants on the platform's Gateway", func() {
	var red, blue *team
	BeforeEach(func() { red, blue = newTeam(), newTeam() })

	It("stops the traffic of a revoked name, while no request of the other tenant fails", func() {
		Expect(warnings(red.route(shared, red.Host("app")))).To(BeEmpty())
		route := red.serve(shared, red.Host("app"))
		blue.serve(shared, blue.Host("app"))
		awaitOnBoth(red.Host("app"), ComeFrom(red.Name))

		finish := steadily(blue.Host("app"), blue.Name)
		red.SetPolicy(ctx, &Policy{Allowed: []string{red.Host("other")}})
		awaitOnBoth(red.Host("app"), HaveStatus(404))
		Expect(await(route, "Accepted", "False", "HostNotAllowed")).To(Mention(red.Name, red.Host("app")))
		red.SetPolicy(ctx, &Policy{Allowed: []string{red.Host("app")}})
		awaitOnBoth(red.Host("app"), ComeFrom(red.Name))
		finish()
	})

	It("judges a route by the tenant of its own namespace, never by the Gateway's", func() {
		blues := Gateway(blue.Namespace, blue.Host("*"))
		openToAll(blues)
		create(blues)
		routes := []*v1.HTTPRoute{red.route(shared, blue.Host("shop")), red.route(blues, blue.Host("shop"))}
		for _, route := range routes {
			Expect(cluster.DryRun(ctx, route)).To(BeDenied(v1beta3.HostNotAllowed, red.Name))
		}
		Expect(cluster.WithoutWebhooks(ctx, func() error {
			create(routes[0])
			create(routes[1])
			return nil
		})).To(Succeed())
		for _, route := range routes {
			Expect(await(route, "Accepted", "False", "HostNotAllowed")).To(Mention(red.Name))
		}
		awaitOnBoth(blue.Host("shop"), HaveStatus(404))
	})

	DescribeTable("never answers for another tenant's name", func(listener, routeHost string) {
		parent := platformGateway(listener)
		free, served, listed := red.Name+".pool.test", blue.Name+".pool.test", "listed."+blue.Name+".pool.test"
		red.SetPolicy(ctx, &Policy{AllowedDomains: []string{"pool.test"}, AllowCatchAll: new(true)})
		red.serve(parent, routeHost)
		awaitOnBoth(served, ComeFrom(red.Name))

		blue.SetPolicy(ctx, &Policy{Allowed: []string{served, listed}})
		route := blue.route(parent, served)
		route.Spec.Rules = []v1.HTTPRouteRule{Rule("/own", blue.web)}
		create(route)
		awaitOnBoth(served+"/own", ComeFrom(blue.Name))
		awaitOnBoth(served+"/other", HaveStatus(404))
		awaitOnBoth(listed, HaveStatus(404))
		awaitOnBoth(free, ComeFrom(red.Name))
		red.SetPolicy(ctx, &Policy{AllowedDomains: []string{red.Domain}})
	},
		Entry("through a wildcard route", "*.pool.test", "*.pool.test"),
		Entry("through a hostless route", "", ""),
	)

	It("keeps no tenant from a name that a platform listener has", func() {
		named := platformGateway(red.Host("app"))
		await(named, "Programmed", "True", "Programmed")

		By("attaching to that listener, with no hostname")
		route := red.route(named, "")
		route.Spec.ParentRefs = []v1.ParentReference{ParentRef(named, "secure-0")}
		create(route)
		Eventually(public.Send).WithArguments(ctx, "GET", "https://"+red.Host("app"), "").Should(ComeFrom(red.Name))
		Expect(await(named, "Accepted", "True", "Accepted")).To(Equal("Every listener is accepted."))
		remove(route)

		By("serving the name on a Gateway of the tenant's own")
		own := Gateway(red.Namespace, red.Host("app"))
		own.Name, own.Spec.GatewayClassName = "own", "hostfence"
		red.secure(&own.Spec.Listeners[0])
		// Of two that were created in the same second, the platform's must count as the older.
		Eventually(func() int64 { return time.Now().Unix() }).Should(BeNumerically(">", named.CreationTimestamp.Unix()))
		create(own)
		red.serve(own, red.Host("app"))
		Eventually(certificateOf).WithArguments(red.Host("app")).Should(Equal(red.Name))
	})

	It("serves a ListenerSet with its own certificate, and lets it neither cut off nor front another tenant", func() {
		inner := red.Host("blue")
		blue.SetPolicy(ctx, &Policy{Allowed: []string{inner}})
		blue.serve(shared, inner)

		set := red.listenerSet(red.Host("*"))
		Expect(warnings(set)).To(BeEmpty())
		create(set)
		red.serve(set, "")
		Expect(public.Send(ctx, "GET", "https://"+red.Host("app"), "")).To(ComeFrom(red.Name))
		Expect(certificateOf(red.Host("app"))).To(Equal(red.Name))
		awaitOnBoth(inner, ComeFrom(blue.Name))
		Expect(certificateOf(inner)).To(Equal("public"))

		front := red.listenerSet(inner)
		Expect(cluster.DryRun(ctx, front)).To(BeDenied(v1beta3.HostClaimed, inner))
		Expect(cluster.WithoutWebhooks(ctx, func() error { create(front); return nil })).To(Succeed())
		Expect(await(front, "Accepted", "False", "ListenersNotValid")).To(Mention(inner))
		awaitOnBoth(inner, ComeFrom(blue.Name))
		Expect(certificateOf(inner)).To(Equal("public"))
	})
})
