package routeservices

import (
	"fmt"
	"io"
	"net/http"
	"path"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	gatewayv1 "sigs.k8s.io/gateway-api/apis/v1"

	"github.com/hostfence/hostfence/api/v1alpha1"
	. "github.com/hostfence/hostfence/internal/testing/fixture"
)

var _ = Describe("An ACME challenge, where a service is required and HTTP redirects", Ordered, ContinueOnFailure, func() {
	const prefix = "/.well-known/acme-challenge/"
	var (
		host, url  string
		thumbprint = strings.Repeat("k", 43)
		// solved has the requests that the tenant's solver got, each with its headers and body.
		solved  trail
		blocked = And(HaveStatus(http.StatusForbidden), HaveField("Body", "firewall\n"))
	)
	solver := http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		solved.add(fmt.Sprintf("%s %s%s %v %q", r.Method, r.Host, r.RequestURI, r.Header, body))
		w.Header().Set("X-Secret", "yes")
		switch token := path.Base(r.URL.Path); token {
		case "page":
			_, _ = io.WriteString(w, token+"."+thumbprint+"\n<html>")
		case "other":
			_, _ = io.WriteString(w, "another."+thumbprint)
		default:
			_, _ = io.WriteString(w, token+"."+thumbprint)
		}
	})

	BeforeAll(func() {
		t, platform := cluster.NewTenant(ctx), namespaceNamed("platform")
		host, url = t.Host("shop"), "http://"+t.Host("shop")+prefix
		create(forwardAuth(platform, externalURL(firewall(v1alpha1.ProtocolForwardAuth))))
		require(t, platform)
		gateway := Gateway(platform, t.Host("*"))
		gateway.Spec.GatewayClassName = "hostfence"
		gateway.Spec.Listeners[0].AllowedRoutes = &gatewayv1.AllowedRoutes{Namespaces: &gatewayv1.RouteNamespaces{From: new(gatewayv1.NamespacesFromAll)}}
		DeferCleanup(cluster.Delete, ctx, create(gateway))
		route := func(namespace, host string, backend gatewayv1.HTTPBackendRef, rules string) {
			r := HTTPRoute(namespace, host)
			r.Spec.ParentRefs, r.Spec.Rules = []gatewayv1.ParentReference{ParentRef(gateway, "")}, rulesOf(backend, strings.ReplaceAll(rules, "@", prefix))
			create(r)
		}
		own := cluster.NewBackend(ctx, t.Namespace, "solver", solver).Ref()
		route(t.Namespace, host, own, `[{filters: [{type: RequestRedirect, requestRedirect: {scheme: https}}]}]`)
		route(t.Namespace, t.Host("*"), own, `[{matches: [{path: {type: Exact, value: "@wild"}}]}]`)
		route(platform, host, cluster.NewBackend(ctx, platform, "platform", nil).Ref(), `[{matches: [{path: {type: Exact, value: "@platform"}}]}]`)
		route(t.Namespace, host, own, `
- matches: [{path: {type: Exact, value: "@token"}}]
- matches: [{path: {type: Exact, value: "@page"}}]
- matches: [{path: {type: Exact, value: "@other"}}]
- matches: [{path: {value: "@prefix"}}]
- matches: [{path: {type: Exact, value: "@filtered"}}]
  filters: [{type: RequestHeaderModifier, requestHeaderModifier: {remove: [X-Any]}}]`)
		settle(url+"platform", ComeFrom("platform"))
		settle(url+"page", haveHeader("X-Secret", "yes"))
		Eventually(get).WithArguments(url+"unknown", unwanted).Should(blocked)
	})
	BeforeEach(func() { solved.take() })

	It("reaches the platform's solver", func() {
		Expect(get(url+"platform", unwanted)).To(ComeFrom("platform"))
		Expect(get(url + "unknown")).To(haveHeader("Location", "https://"+host+prefix+"unknown"))
	})

	It("is answered for the tenant's solver, which sees nothing of the client and sends it nothing else", func() {
		Expect(front.Send(ctx, http.MethodGet, url+"token", "body", unwanted, "Host: "+host+":1234")).To(And(
			HaveStatus(http.StatusOK), HaveField("Body", "token."+thumbprint), HaveField("Header", Not(HaveKey("X-Secret")))))
		Expect(solved.take()).To(ConsistOf("GET " + host + prefix + `token map[Connection:[close] User-Agent:[Go-http-client/1.1]] ""`))
	})

	It("lets no other request or answer past the service", func() {

		Expect(get(url+"wild", unwanted, "Host: other"+host)).To(blocked)
		Expect(front.Send(ctx, http.MethodPost, url+"token", "", unwanted)).To(blocked)
		for _, rest := range []string{"token?q=1", "token/more", "prefix", "filtered"} {
			Expect(get(url+rest, unwanted)).To(blocked, rest)
		}
		Expect(solved.take()).To(BeEmpty())
		for _, token := range []string{"page", "other"} {
			Expect(get(url+token, unwanted)).To(blocked, token)
		}
	})
})
