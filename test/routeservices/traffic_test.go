package routeservices

import (
	"net/http"
	"regexp"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/hostfence/hostfence/internal/testing/controlplane"
	"github.com/hostfence/hostfence/internal/testing/traffic"
)

var _ = It("A request that returns from a hairpinned service is counted once, and keeps its ID", func() {
	const requests, idHeader = "hostfence_gateway_requests_total", "X-Request-Id"
	t, a := newTenantApp(nil)
	hairpin(t, true, t.Host("waf"))
	service, hosting := hosted(cluster.NewNamespace(ctx, t.Name), t.Host("waf"), "own")
	service.Handler = http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		r.Header["X-Service-Got"] = append(r.Header[idHeader], r.Header["X_request_id"]...)
		r.Header.Set(idHeader, "forged")
		traffic.RouteService("own", back).ServeHTTP(w, r)
	})
	a.call(t.Host("waf"), balancer(""))
	settle(a.url, pass("own"))

	answer := must(get(a.url+"/once", idHeader+": mine", "X_Request_Id: mine", "X-Hostfence-Returned: mine"))
	id := answer.Seen.Header.Get(idHeader)
	Expect(id).To(MatchRegexp(`^[0-9a-f]{32}$`))
	Expect(answer).To(And(pass("own"), tell("X-Service-Got", id)))
	route := "HTTPRoute/" + a.namespace + "/" + a.route.Name
	for i, backend := range []string{"", a.namespace + `/app:\d+`} {
		Eventually(cluster.Gateways[i].Logs).Should(MatchRegexp(`"path":"/once".*"tenant":%q,"route":%q,"backend":"%s",.*"requestId":%q`, t.Name, route, backend, id))
	}

	By("finding that the counts have only the clients' requests")
	uncounted := regexp.MustCompile(`"path":"/inspect"|"backend":"` + a.namespace + `/app:`)
	for _, g := range cluster.Gateways {
		for _, route := range []string{route, "HTTPRoute/" + hosting.Namespace + "/" + hosting.Name} {
			Eventually(func(attempt Gomega) {
				fromClients := 0
				for line := range strings.Lines(must(g.Logs())) {
					if strings.Contains(line, `"route":"`+route+`"`) && !uncounted.MatchString(line) {
						fromClients++
					}
				}
				attempt.Expect(must(g.Metrics(ctx)).Sum(requests, controlplane.Labels{"route": route})).To(And(BeEquivalentTo(fromClients), Not(BeZero())))
			}).Should(Succeed(), route)
		}
	}
})
