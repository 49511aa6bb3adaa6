package routeservices

import (
	"context"
	"net"
	"net/http"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/hostfence/hostfence/api/v1alpha1"
	. "github.com/hostfence/hostfence/internal/testing/fixture"
	"github.com/hostfence/hostfence/internal/testing/traffic"
)

var _ = It("The client's address reaches the application behind Cloud Foundry services, and nobody can choose it", func() {
	const address = "127.0.0.7"
	visitor := traffic.NewClient(cluster.Gateways[0], ca)
	visitor.Transport.DialContext = func(ctx context.Context, network, _ string) (net.Conn, error) {
		return (&net.Dialer{LocalAddr: &net.TCPAddr{IP: net.ParseIP(address)}}).DialContext(ctx, network, cluster.Gateways[0].HTTPSAddress)
	}
	var seen trail
	forging := func(name string, next http.Handler) http.Handler {
		return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			seen.add(name + " " + r.Header.Get("X-Real-Ip"))
			r.Header.Set("X-Real-Ip", "192.0.2.2")
			r.Header.Set("X-Hostfence-Client-0", "192.0.2.2")
			next.ServeHTTP(w, r)
		})
	}
	t, a := newTenantApp(nil)
	expectKept := func(services ...string) {
		GinkgoHelper()
		Eventually(func(g Gomega) {
			seen.take()
			g.Expect(visitor.Send(ctx, http.MethodGet, a.url, "", "X-Real-Ip: 192.0.2.1", "X-Forwarded-For: 192.0.2.1")).To(And(ComeFrom("app"),
				tell("X-Real-Ip", address), tell("X-Forwarded-For", address), tell("Forwarded", "for="+address+";proto=https")))
			g.Expect(seen.take()).To(Equal(services))
		}).Should(Succeed())
	}

	By("an external call")
	a.callExternal(forging("external", traffic.RouteService("waf", back)))
	expectKept("external " + address)

	By("a hairpinned one")
	hairpin(t, true, a.host)
	hosting := HTTPRoute(a.namespace, a.host)
	hosting.Spec.Rules = append(hosting.Spec.Rules, Rule("/inspect", cluster.NewBackend(ctx, a.namespace, "own", forging("own", traffic.RouteService("own", back))).Ref()))
	create(hosting)
	Expect(cluster.Edit(ctx, a.service, func() { a.service.Spec.URL = a.url + "/inspect" })).To(Succeed())
	expectKept("own " + address)

	By("a required service, which judges a returning request by where it really comes from")
	platform := namespaceNamed("platform")
	create(routeService(platform, externalURL(forging("required", firewall(v1alpha1.ProtocolCloudFoundry)))))
	require(t, platform)
	expectKept("required "+address, "own "+address, "required 127.0.0.1")
})
