package translate_test

import (
	"crypto/ed25519"
	"crypto/rand"
	"crypto/sha256"
	"crypto/x509"
	"fmt"
	"io"
	"maps"
	"math/big"
	"slices"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	"sigs.k8s.io/yaml"

	"github.com/hostfence/hostfence/api/v1alpha1"
	"github.com/hostfence/hostfence/internal/gateway/issuance"
	"github.com/hostfence/hostfence/internal/gateway/translate"
	"github.com/hostfence/hostfence/internal/hosts/claims"
)

// secretFor has a certificate for the host, which is the same for the same id.
func secretFor(t testing.TB, id, host string) *corev1.Secret {
	seed := sha256.Sum256([]byte(id))
	private := ed25519.NewKeyFromSeed(seed[:])
	template := &x509.Certificate{SerialNumber: big.NewInt(1), DNSNames: []string{host}, NotBefore: time.Unix(1e9, 0), NotAfter: time.Unix(4e9, 0)}
	der, err := x509.CreateCertificate(rand.Reader, template, template, private.Public(), private)
	must(t, err)
	secret := tlsSecret(t, private, der)
	secret.ObjectMeta = objectMeta(id, 0)
	return secret
}

func issuedID(n issuance.Need) string {
	return fmt.Sprintf("%s of %q by %s", n.Host, n.Tenant, n.Issuer)
}

// writeIssuance adds to a golden status what is asked of cert-manager.
func writeIssuance(out io.Writer, s scenario, result translate.Result) {
	if len(result.Demand.Needs) == 0 {
		return
	}
	for _, need := range result.Demand.Needs {
		fmt.Fprintf(out, "Need %s on %s, idle=%t\n", issuedID(need), need.Gateway, need.Idle)
	}
	for _, need := range s.Issued {
		fmt.Fprintf(out, "Secret %s, in use=%t\n", issuedID(need), result.Demand.Secrets[need.Name()].InUse)
	}
	for _, uid := range slices.Sorted(maps.Keys(result.RouteCertificates)) {
		for _, i := range slices.Sorted(maps.Keys(result.RouteCertificates[uid])) {
			for _, use := range result.RouteCertificates[uid][i] {
				fmt.Fprintf(out, "HTTPRoute %s on parent %d uses %s: needed=%t covered=%t\n", uid, i, use.Host, use.Name != "", !use.NotAfter.IsZero())
			}
		}
	}
	fmt.Fprintln(out, "Broken:", result.Demand.Broken)
}

func TestCheckRefusesTheIssuerOption(t *testing.T) {
	const (
		listeners = `listeners: [{protocol: HTTPS, port: 443, tls: {options: {hostfence.dev/cluster-issuer: acme}}}]`
		field     = `spec.listeners[0].tls.options: UnsupportedValue: "hostfence.dev/cluster-issuer": `
		platforms = field + "only a Gateway outside every tenant may have this option; attach your route to one that has it, or name a Secret in certificateRefs."
	)
	for name, c := range map[string]struct {
		object  string
		profile v1alpha1.GatewayProfile
		outside bool
		want    []string
	}{
		"not on the platform's Gateway": {object: "Gateway", outside: true},
		"on a tenant's Gateway":         {object: "Gateway", want: []string{platforms}},
		"on any ListenerSet":            {object: "ListenerSet", outside: true, want: []string{platforms}},
		"in Strict": {
			object: "Gateway", outside: true, profile: v1alpha1.ProfileStrict,
			want: []string{field + "the gateway's profile Strict has no certificates issued; name a Secret in certificateRefs."},
		},
	} {
		t.Run(name, func(t *testing.T) {
			var o shortObject
			must(t, yaml.Unmarshal([]byte(`{id: a/gw, kind: `+c.object+`, spec: {gatewayClassName: hostfence, parentRef: {name: gw}, `+listeners+`}}`), &o))
			scope := inTenant(c.profile)
			scope.InTenant = !c.outside
			expectFindings(t, translate.Check(o.Object, scope, func(claims.Ref) bool { return true }), c.want)
		})
	}
}

func TestAnIssuedCertificateIsItsTenantsCost(t *testing.T) {
	var s scenario
	must(t, yaml.UnmarshalStrict([]byte(`
tenants: {red: {allowed: [red.test]}}
namespaces: {red: red}
gateways:
  - {id: edge/gw, listeners: [{protocol: HTTPS, port: 443, tls: {options: {hostfence.dev/cluster-issuer: acme}}, allowedRoutes: {namespaces: {from: All}}}]}
routes: [{id: red/web, parentRefs: [{name: gw, namespace: edge}], hostnames: [red.test]}]
`), &s))
	before := s.translate(s.snapshot(t))
	s.Issued = before.Demand.Needs
	after := s.translate(s.snapshot(t)).Digests()
	if after["red"] == before.Digests()["red"] || after["edge"] != before.Digests()["edge"] {
		t.Error("the certificate's arrival must change the digest of the route's namespace alone")
	}

	s.Limits.GatewayEntriesPerTenant = 5
	for issued, want := range []string{"Accepted", "LimitExceeded"} {
		s.Issued = before.Demand.Needs[:issued]
		result := s.translate(s.snapshot(t))
		if got := meta.FindStatusCondition(result.Routes["red/web"][0].Conditions, "Accepted").Reason; got != want {
			t.Errorf("with %d certificates the route has the reason %s, want %s", issued, got, want)
		}
		if inUse := result.Demand.Secrets[before.Demand.Needs[0].Name()].InUse; inUse != (issued > 0) {
			t.Errorf("with %d certificates, in use is %t", issued, inUse)
		}
	}
}
