package ownership

import (
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	networkingv1 "k8s.io/api/networking/v1"
	gatewayv1 "sigs.k8s.io/gateway-api/apis/v1"

	"github.com/hostfence/hostfence/api/v1beta3"
	. "github.com/hostfence/hostfence/internal/testing/fixture"
)

var _ = Describe("Rights", func() {
	var red, blue *Tenant
	BeforeEach(func() { red, blue = takeRivals() })

	It("reserve a listed name while it is unused, and carve it out of a wildcard", func() {
		create(Ingress(red.Namespace, red.Host("*")))
		blue.SetPolicy(ctx, domainOf(blue, blue.Host("shop")))
		Eventually(verdictOn(Ingress(red.Namespace, red.Host("shop")))).Should(beClaimed("reserved for another tenant"))
		admit(Ingress(blue.Namespace, blue.Host("shop")))
		Eventually(heldBy(blue)).Should(ConsistOf(blue.Host("shop")))
		create(Ingress(red.Namespace, red.Host("*")))
		Expect(heldBy(red)()).To(ConsistOf(red.Host("*")))
	})

	It("let a tenant with a grant take a name from one without, and give no claim to an ungranted wildcard or catch-all", func() {
		red.SetPolicy(ctx, &Policy{AllowCatchAll: new(true)})
		admit(Ingress(red.Namespace, red.Outside("free")))
		squatter := admit(Ingress(red.Namespace, red.Host("shop")))
		admit(Ingress(red.Namespace, red.Host("*.zone"), ""))
		admit(Ingress(blue.Namespace, blue.Host("shop"), blue.Host("a.zone")))
		Eventually(violationsOf(red)).Should(ContainElement(hostClaimedViolation(squatter)))
		Eventually(verdictOn(Ingress(red.Namespace, red.Host("*.zone")))).Should(beClaimed("covers a name"))
		Eventually(heldBy(red)).Should(ConsistOf(red.Outside("free")))
	})

	It("deny a held name in Warn mode too", func() {
		create(Ingress(red.Namespace, red.Host("shop")))
		blue.SetPolicy(ctx, &Policy{Mode: v1beta3.ModeWarn, Allowed: []string{blue.Outside("own")}})
		Eventually(verdictOn(Ingress(blue.Namespace, blue.Outside("other")))).Should(Succeed())
		Expect(cluster.Create(ctx, Ingress(blue.Namespace, red.Host("shop")))).To(beClaimed())
	})

	It("rank a generated host as high as a name that allowedDomains matches", func() {
		red.SetPolicy(ctx, &Policy{AllowGeneratedHosts: new(true)})
		blue.SetPolicy(ctx, &Policy{AllowedDomains: []string{routeDomain}})
		route := Route(red.Namespace, "")
		route.Spec.Host = route.Name + "-" + route.Namespace + "." + routeDomain
		admit(route)
		Eventually(verdictOn(Ingress(blue.Namespace, route.Spec.Host))).Should(beClaimed("another tenant holds it"))
	})

	It("refuse the second of a wildcard and a name under it, at the depth of the wildcard's kind", func() {
		create(Ingress(red.Namespace, red.Host("*.one")))
		create(HTTPRoute(red.Namespace, red.Host("*.any")))
		Expect(cluster.Create(ctx, Ingress(blue.Namespace, red.Host("a.one")))).To(beClaimed("wildcard covers it"))
		Expect(cluster.Create(ctx, Ingress(blue.Namespace, red.Host("a.b.any")))).To(beClaimed("wildcard covers it"))
		create(Ingress(blue.Namespace, red.Host("a.b.one"), red.Host("a.near"), red.Host("a.b.far")))
		Expect(cluster.Create(ctx, Ingress(red.Namespace, red.Host("*.near")))).To(beClaimed("covers a name"))
		Expect(cluster.Create(ctx, HTTPRoute(red.Namespace, red.Host("*.far")))).To(beClaimed("covers a name"))
		create(Ingress(red.Namespace, red.Host("*.far")))
	})

	It("give no claim to a wildcard that is only in spec.tls", func() {
		secured := Ingress(red.Namespace, red.Host("shop"))
		secured.Spec.TLS = []networkingv1.IngressTLS{{Hosts: []string{red.Host("*")}}}
		create(secured)
		create(Ingress(blue.Namespace, blue.Host("blog")))
		Expect(heldBy(red)()).To(ConsistOf(red.Host("shop")))
	})

	It("refuse a name that is used outside every tenant, unless the tenant holds or lists it", func() {
		outside, console := cluster.NewNamespace(ctx, ""), red.Host("console")
		create(Ingress(red.Namespace, red.Host("shop")))
		create(Ingress(outside, red.Host("shop")))
		create(Route(outside, console))
		Eventually(verdictOn(Ingress(red.Namespace, console))).Should(beClaimed("outside every tenant"))
		create(Ingress(red.Namespace, red.Host("shop")))
		red.SetPolicy(ctx, domainOf(red, console))
		admit(Ingress(red.Namespace, console))
	})

	It("let tenants use the platform's wildcards and listeners", func() {
		outside := cluster.NewNamespace(ctx, "")
		create(Ingress(outside, red.Host("*")))
		public := create(Gateway(outside, red.Host("*"), red.Host("blog")))
		for t, label := range map[*Tenant]string{red: "shop", blue: "blog"} {
			route := HTTPRoute(t.Namespace, t.Host(label))
			route.Spec.ParentRefs = []gatewayv1.ParentReference{ParentRef(public, "listener-0")}
			create(route)
			Expect(heldBy(t)()).To(ConsistOf(t.Host(label)))
		}
	})
})
