package nginx

import (
	"fmt"
	"io"
	"net/http"
	"net/netip"
	"os"
	"testing"

	"github.com/go-logr/logr/funcr"
	. "github.com/onsi/gomega"

	"github.com/hostfence/hostfence/internal/gateway/model"
)

func TestNGINXWarnsOfNothing(t *testing.T) {
	t.Parallel()
	r := newRig(t, io.Discard)
	plain, h2c := r.backends(echoIDs)
	var matches []model.Match
	for _, backends := range [][]model.Backend{plain, h2c} {
		for _, guard := range []*model.Guard{nil, {Binding: "login"}, {Binding: "firewall", Signed: true}} {
			matches = append(matches, model.Match{Path: fmt.Sprint("/", len(matches)), Rule: &model.Rule{Backends: backends, Guard: guard}})
		}
	}
	for _, edge := range []model.Edge{{}, {ProxyProtocol: true, RequestsPerTenant: 1, TrustedProxies: []netip.Prefix{netip.MustParsePrefix("10.0.0.0/8")}}} {
		c := model.Config{Edge: edge, Servers: []model.Server{{Port: model.Port{Number: 80}, Matches: matches}}, Hairpins: map[string][]model.Match{"service": matches}}
		r.Expect(os.WriteFile(r.File(candidateConf), Render(c, r.settings).Text, 0o600)).To(Succeed())
		out, err := r.command(t.Context(), candidateConf, "-t", "-q").CombinedOutput()
		r.Expect(string(out)).To(BeEmpty())
		r.Expect(err).NotTo(HaveOccurred())
	}
}

func TestAdviceOnTheTableOfGRPCHeadersIsLeftOut(t *testing.T) {
	t.Parallel()
	r, logged := newRig(t, nil), make(chan string, 16)
	r.Log = funcr.New(func(_, line string) { logged <- line }, funcr.Options{})
	_, h2c := r.backends(func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) })
	// Two entries for one long name fit into no bucket.
	added := model.HeaderEdit{Pair: model.Pair{Name: "X-A-Rather-Long-Name", Value: "v"}, Add: true}
	rule := &model.Rule{Backends: h2c, Edits: model.Edits{Request: []model.HeaderEdit{added}}}
	rendered := Render(model.Config{Servers: []model.Server{{Port: model.Port{Number: 80}, Matches: []model.Match{{Rule: rule}}}}}, r.settings)
	r.Expect(r.Activate(t.Context(), rendered)).To(BeTrue())
	r.Expect(r.status("any", "/")).To(Equal(http.StatusBadGateway))
	var first string
	r.Eventually(logged).Should(Receive(&first))
	r.Expect(first).To(ContainSubstring("upstream rejected request"))

	rendered.Text = append(rendered.Text, "nonsense;"...)
	r.Expect(r.Test(t.Context(), rendered)).To(MatchError(And(ContainSubstring(`unknown directive "nonsense"`), Not(ContainSubstring("grpc_headers_hash")))))
}
