package integration

import (
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	routev1 "github.com/openshift/api/route/v1"
	networkingv1 "k8s.io/api/networking/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
	gatewayv1 "sigs.k8s.io/gateway-api/apis/v1"

	"github.com/hostfence/hostfence/api/v1beta3"
	. "github.com/hostfence/hostfence/internal/testing/fixture"
)

var _ = Describe("What claims a host", func() {
	var t *Tenant
	BeforeEach(func() { t = cluster.NewTenant(ctx) })

	Describe("Ingress", func() {
		It("claims its TLS hosts", func() {
			ingress := Ingress(t.Namespace, t.Host("app"))
			ingress.Spec.TLS = []networkingv1.IngressTLS{{Hosts: []string{t.Host("app"), t.Outside("tls")}}}
			Expect(cluster.Create(ctx, ingress)).To(BeDenied(v1beta3.HostNotAllowed, "spec.tls[0].hosts[1]", t.Outside("tls")))
		})

		It("takes every host with a rule that has none", func() {
			expectCatchAll(t, Ingress(t.Namespace, t.Host("app"), ""), "spec.rules[1].host")
		})

		It("takes every host with a default backend", func() {
			ingress := Ingress(t.Namespace, t.Host("app"))
			ingress.Spec.DefaultBackend = IngressBackend()
			expectCatchAll(t, ingress, "spec.defaultBackend")
		})
	})

	Describe("Route", func() {
		It("claims the wildcard over its parent with wildcardPolicy Subdomain", func() {
			route := Route(t.Namespace, t.Host("www"))
			route.Spec.WildcardPolicy = routev1.WildcardPolicySubdomain
			t.SetPolicy(ctx, &Policy{Allowed: []string{t.Host("www")}})
			Expect(cluster.Create(ctx, route)).To(BeDenied(v1beta3.HostNotAllowed, "spec.host", t.Host("*")))
			t.SetPolicy(ctx, &Policy{Allowed: []string{t.Host("*")}})
			Expect(cluster.Create(ctx, route)).To(Succeed())
		})

		It("claims its subdomain under each route domain", func() {
			route := Route(t.Namespace, "")
			route.Spec.Subdomain = t.Name
			first, second := t.Name+"."+routeDomain, t.Name+".edge."+routeDomain
			t.SetPolicy(ctx, &Policy{Allowed: []string{first}})
			Expect(cluster.Create(ctx, route)).To(BeDenied(v1beta3.HostNotAllowed, "spec.subdomain", second))
			t.SetPolicy(ctx, &Policy{Allowed: []string{first, second}})
			Expect(cluster.Create(ctx, route)).To(Succeed())
		})

		It("takes every host with neither host nor subdomain", func() {
			expectCatchAll(t, Route(t.Namespace, ""), "spec.host")
		})

		It("gets the host that OpenShift generates only with allowGeneratedHosts", func() {
			route := Route(t.Namespace, "")
			route.Spec.Host = route.Name + "-" + t.Namespace + "." + routeDomain
			route.Annotations = map[string]string{"openshift.io/host.generated": "true"}
			Expect(cluster.Create(ctx, route)).To(BeDenied(v1beta3.HostNotAllowed, "allowGeneratedHosts"))

			t.SetPolicy(ctx, &Policy{AllowedDomains: []string{t.Domain}, AllowGeneratedHosts: new(true)})
			imitation := Route(t.Namespace, route.Spec.Host)
			imitation.Annotations = route.Annotations
			Expect(cluster.Create(ctx, imitation)).To(BeDenied(v1beta3.HostNotAllowed, route.Spec.Host))
			Expect(cluster.Create(ctx, route)).To(Succeed())
		})
	})

	Describe("a listener without a hostname", func() {
		DescribeTable("takes every host on a Gateway",
			func(protocol gatewayv1.ProtocolType, tls *gatewayv1.ListenerTLSConfig) {
				gateway := Gateway(t.Namespace, "")
				gateway.Spec.Listeners[0].Protocol, gateway.Spec.Listeners[0].TLS = protocol, tls
				expectCatchAll(t, gateway, "spec.listeners[0].hostname")
			},
			Entry("for HTTP", gatewayv1.HTTPProtocolType, nil),
			Entry("for HTTPS", gatewayv1.HTTPSProtocolType,
				&gatewayv1.ListenerTLSConfig{CertificateRefs: []gatewayv1.SecretObjectReference{{Name: "certificate"}}}),
			Entry("for TLS", gatewayv1.TLSProtocolType, &gatewayv1.ListenerTLSConfig{Mode: new(gatewayv1.TLSModePassthrough)}),
		)

		It("takes every host on a ListenerSet", func() {
			expectCatchAll(t, ListenerSet(t.Namespace, t.Host("app"), ""), "spec.listeners[1].hostname")
		})

		It("claims nothing for TCP", func() {
			gateway := Gateway(t.Namespace, "")
			gateway.Spec.Listeners[0].Protocol = gatewayv1.TCPProtocolType
			Expect(createWarnings(gateway)).To(BeEmpty())
		})
	})
})

// expectCatchAll tries the object under each of the three ways that a policy treats a catch-all.
func expectCatchAll(t *Tenant, object client.Object, field string) {
	GinkgoHelper()
	Expect(cluster.Create(ctx, object)).To(BeDenied(v1beta3.HostRequired, field))
	t.SetPolicy(ctx, &Policy{DenyWildcards: new(true)})
	Expect(cluster.Create(ctx, object)).To(BeDenied(v1beta3.WildcardDenied, field))
	t.SetPolicy(ctx, &Policy{AllowedDomains: []string{t.Domain}, AllowCatchAll: new(true)})
	Expect(createWarnings(object)).To(BeEmpty())
}
