package nginx

import (
	"net/http"
	"testing"
	"time"

	. "github.com/onsi/gomega"

	"github.com/hostfence/hostfence/internal/gateway/model"
)

func TestTheGatewaysOwnAnswersHaveCORSHeaders(t *testing.T) {
	t.Parallel()
	r := newRig(t, nil)
	web, h2c := r.backends(func(w http.ResponseWriter, req *http.Request) {
		switch req.URL.RawQuery {
		case "abort":
			panic(http.ErrAbortHandler)
		case "stream":
			_ = http.NewResponseController(w).Flush()
		}
		<-req.Context().Done()
	})
	// No proxy listens, so asking about a guarded rule fails.
	guard := &model.Guard{Binding: "login"}
	server := model.Server{Port: model.Port{Number: 80}}
	for path, rule := range map[string]*model.Rule{
		"/web": {Backends: web}, "/h2c": {Backends: h2c}, "/slow": {Backends: web, Timeout: new(100 * time.Millisecond)},
		"/refused": {}, "/unready": {Backends: []model.Backend{{Weight: 1, Unready: true}}}, "/moved": {Redirect: &model.Redirect{Status: http.StatusFound}},
		"/guarded": {Guard: guard, Backends: web}, "/full": {Tenant: "noisy", Backends: web}, "/full-guarded": {Tenant: "noisy", Guard: guard, Backends: web},
	} {
		rule.CORS = &model.CORS{Origins: []string{"https://page"}, Credentials: true}
		server.Matches = append(server.Matches, model.Match{Path: path, Method: http.MethodGet, Rule: rule})
	}
	server.Matches = append(server.Matches,
		model.Match{Path: "/web/deep", Method: http.MethodPut, Rule: &model.Rule{}}, model.Match{Path: "/plain", Rule: &model.Rule{Backends: web}})
	r.Expect(r.Activate(t.Context(), Render(model.Config{Servers: []model.Server{server}, Edge: model.Edge{RequestsPerTenant: 1}}, r.settings))).To(BeTrue())
	r.Expect(r.status("any", "/full?stream")).To(Equal(http.StatusOK))

	ask := func(target, origin string) *http.Response {
		req, _ := http.NewRequestWithContext(t.Context(), http.MethodGet, "http://"+r.settings.HTTP.String()+target, nil)
		req.Header.Set("Origin", origin)
		resp, err := r.client.Transport.RoundTrip(req)
		r.Expect(err).NotTo(HaveOccurred())
		t.Cleanup(func() { _ = resp.Body.Close() })
		return resp
	}
	withoutCORS := HaveField("Header", Not(HaveKey(HavePrefix("Access-Control-"))))
	for target, status := range map[string]int{
		"/moved": 302, "//web": 400, "/web/deep/x/../y": 400, "//guarded": 400, "/refused": 500, "/guarded": 500,
		"/web?abort": 502, "/h2c?abort": 502, "/unready": 503, "/full": 503, "/full-guarded": 503, "/slow": 504,
	} {
		r.Expect(ask(target, "https://page")).To(And(HaveHTTPStatus(status), HaveHTTPHeaderWithValue("Vary", "Origin"), //nolint:bodyclose // ask closes it.
			HaveHTTPHeaderWithValue("Access-Control-Allow-Origin", "https://page"), HaveHTTPHeaderWithValue("Access-Control-Allow-Credentials", "true")), target)
		r.Expect(ask(target, "https://other")).To(And(HaveHTTPStatus(status), withoutCORS), target) //nolint:bodyclose // ask closes it.
	}
	r.Expect(ask("//plain?stream", "https://page")).To(And(HaveHTTPStatus(400), withoutCORS)) //nolint:bodyclose // ask closes it.
}
