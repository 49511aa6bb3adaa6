package nginx

import (
	"context"
	"fmt"
	"net"
	"net/http"
	"net/netip"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/hostfence/hostfence/internal/gateway/model"
)

func TestAHairpinnedCallKeepsWhatTheProxySaysOfTheClient(t *testing.T) {
	t.Parallel()
	r, seen := newRig(t, nil), make(chan *http.Request, 1)
	plain, h2c := r.backends(func(_ http.ResponseWriter, req *http.Request) { seen <- req })
	edits := model.Edits{Request: []model.HeaderEdit{{Pair: model.Pair{Name: "X-Team", Value: "red"}}}}
	var matches []model.Match
	for i, rule := range []*model.Rule{{Backends: plain}, {Backends: h2c}, {Backends: plain, Edits: edits}, {Backends: h2c, Edits: edits}} {
		matches = append(matches, model.Match{Path: fmt.Sprint("/", i), Rule: rule})
	}
	client := http.Client{Transport: &http.Transport{DisableKeepAlives: true, DialContext: func(ctx context.Context, _, _ string) (net.Conn, error) {
		return new(net.Dialer).DialContext(ctx, "unix", r.File(model.HairpinSocket))
	}}}
	kept := http.Header{
		"X-Forwarded-Host": {"shop.test"}, "X-Forwarded-For": {"192.0.2.1, 10.0.0.1"}, "X-Forwarded-Proto": {"https"}, "X-Forwarded-Port": {"8443"},
		"X-Real-Ip": {"192.0.2.1"}, "Forwarded": {"for=192.0.2.1"}, model.RequestIDHeader: {"first"},
	}
	for prefix, edge := range map[string]model.Edge{"": {}, "/shop": {TrustedProxies: []netip.Prefix{netip.MustParsePrefix("10.0.0.0/8")}}} {
		r.Expect(r.Activate(t.Context(), Render(model.Config{Edge: edge, Hairpins: map[string][]model.Match{"service": matches}}, r.settings))).To(BeTrue())
		for _, m := range matches {
			req, _ := http.NewRequestWithContext(t.Context(), http.MethodGet, "http://service"+m.Path, nil)
			req.Header = kept.Clone()
			req.Header.Set(model.HostHeader, "waf.test")
			req.Header.Set("X-Forwarded-Prefix", "/shop")
			answer, err := client.Do(req)
			r.Expect(err).NotTo(HaveOccurred())
			r.Expect(answer.Body.Close()).To(Succeed())
			r.Expect(seen).To(Receive(&req))
			r.Expect(req.Host).To(Equal("waf.test"))
			for name, values := range kept {
				r.Expect(req.Header).To(HaveKeyWithValue(name, values), m.Path)
			}
			r.Expect(req.Header.Get("X-Forwarded-Prefix")).To(Equal(prefix), m.Path)
			r.Expect(req.Header).NotTo(HaveKey(model.HostHeader))
		}
	}
}
