package monitoring

import (
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"github.com/onsi/gomega/types"
	"github.com/prometheus/common/model"
	gatewayv1 "sigs.k8s.io/gateway-api/apis/v1"

	"github.com/hostfence/hostfence/internal/testing/controlplane"
	. "github.com/hostfence/hostfence/internal/testing/fixture"
	"github.com/hostfence/hostfence/internal/testing/traffic"
)

// scrapeConfig has Prometheus scrape the targets as their ServiceMonitors say, only more often.
func scrapeConfig(replicas []target) string {
	config := "global: {scrape_interval: 1s}\nscrape_configs:\n"
	for _, t := range replicas {
		u := must(url.Parse(t.url))
		config += fmt.Sprintf("- {job_name: %s, scheme: %s, tls_config: {insecure_skip_verify: true}, authorization: {credentials: %q}, static_configs: [{targets: [%q]}]}\n",
			t.job, u.Scheme, t.token, u.Host)
	}
	return config
}

// shown returns the present value of each line of a panel, by its legend.
func shown(prometheus *controlplane.Prometheus, p panel, tenant string) (map[string]float64, error) {
	lines := map[string]float64{}
	for _, q := range p.Targets {
		samples, err := prometheus.Query(ctx, q.expanded(tenant))
		if err != nil {
			return nil, err
		}
		for _, sample := range samples {
			lines[shownLabel.ReplaceAllStringFunc(q.LegendFormat, func(label string) string {
				return string(sample.Metric[model.LabelName(strings.Trim(label, "{}"))])
			})] = float64(sample.Value)
		}
	}
	return lines, nil
}

// A site is a tenant with one route.
type site struct {
	*Tenant
	route      *gatewayv1.HTTPRoute
	url, label string
}

func newSite(backend http.Handler) site {
	GinkgoHelper()
	t := cluster.NewTenant(ctx)
	cluster.NewGateway(ctx, must(traffic.NewCA()), t.Namespace, t.Host("app"))
	route := HTTPRoute(t.Namespace, t.Host("app"))
	route.Spec.Rules = []gatewayv1.HTTPRouteRule{Rule("/", cluster.NewBackend(ctx, t.Namespace, "app", backend).Ref())}
	Expect(cluster.Create(ctx, route)).To(Succeed())
	return site{t, route, "http://" + t.Host("app"), "HTTPRoute/" + t.Namespace + "/" + route.Name}
}

var _ = It("The dashboard shows each tenant's requests, errors and latency in a real Prometheus, until its route is deleted", func() {
	prometheus := must(cluster.StartPrometheus(ctx, scrapeConfig(targets())))
	const latency = 120 * time.Millisecond
	healthy, failing := newSite(nil), newSite(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		time.Sleep(latency)
		w.WriteHeader(http.StatusInternalServerError)
	}))
	positive, slow := BeNumerically(">", 0), BeNumerically(">", 0.1)
	both := func(first string, a types.GomegaMatcher, second string, b types.GomegaMatcher) types.GomegaMatcher {
		return And(HaveKeyWithValue(first, a), HaveKeyWithValue(second, b))
	}
	want := map[string]types.GomegaMatcher{
		"Requests, top 10 tenants":        both(healthy.Name, positive, failing.Name, positive),
		"Share of 5xx, top 10 tenants":    both(healthy.Name, BeZero(), failing.Name, BeEquivalentTo(1)),
		"99th percentile, top 10 tenants": both(healthy.Name, positive, failing.Name, slow),
		"Requests, top 10 routes":         both(healthy.label, positive, failing.label, positive),
		"Share of 5xx, top 10 routes":     both(healthy.label, BeZero(), failing.label, BeEquivalentTo(1)),
		"99th percentile, top 10 routes":  both(healthy.label, positive, failing.label, slow),
		"Requests by status":              both("2xx", positive, "5xx", positive),
		"Bytes, top 10 tenants":           both(healthy.Name+" sent", positive, failing.Name+" received", positive),
	}
	client, byTitle := traffic.NewClient(cluster.Gateways[0], nil), map[string]panel{}
	for _, p := range panels() {
		byTitle[p.Title] = p
	}
	Eventually(func(g Gomega) {
		g.Expect(client.Send(ctx, http.MethodGet, healthy.url, "")).To(ComeFrom("app"))
		g.Expect(client.Send(ctx, http.MethodGet, failing.url, "")).To(HaveStatus(http.StatusInternalServerError))
		for title, lines := range want {
			g.Expect(shown(prometheus, byTitle[title], ".*")).To(lines, title)
		}
	}).WithTimeout(time.Minute).Should(Succeed())
	Expect(shown(prometheus, byTitle["Requests, top 10 routes"], failing.Name)).To(And(HaveLen(1), HaveKey(failing.label)))
	for _, p := range panels() {
		Expect(shown(prometheus, p, ".*")).Error().NotTo(HaveOccurred(), p.Title)
	}

	seriesOfTenant := func(s site) (model.Vector, error) {
		return prometheus.Query(ctx, fmt.Sprintf(`{__name__=~"hostfence_gateway_.*", tenant=%q}`, s.Name))
	}
	Expect(cluster.Delete(ctx, failing.route)).To(Succeed())
	Eventually(seriesOfTenant).WithArguments(failing).Should(BeEmpty())
	Expect(seriesOfTenant(healthy)).To(HaveLen(21))
})
