package lint

import (
	"testing"

	"github.com/hostfence/hostfence/api/v1beta3"
	"github.com/hostfence/hostfence/internal/hosts/policy"
)

func TestHairpinning(t *testing.T) {
	cve := []string{"spec.routeServices.hairpinning: it is on without an allowlist, so another tenant that serves a route service's " +
		"hostname receives this tenant's requests (CVE-2019-3789); list the services' names in allowlist"}
	for name, c := range map[string]struct {
		settings v1beta3.Hairpinning
		want     []string
	}{
		"off":                        {},
		"on with an allowlist":       {settings: v1beta3.Hairpinning{Enabled: new(true), Allowlist: []string{"waf.example.com"}}},
		"on without an allowlist":    {v1beta3.Hairpinning{Enabled: new(true)}, cve},
		"on with an empty allowlist": {v1beta3.Hairpinning{Enabled: new(true), Allowlist: []string{}}, cve},
	} {
		t.Run(name, func(t *testing.T) {
			tenant := &v1beta3.Tenant{}
			tenant.Spec.RouteServices.Hairpinning = c.settings
			var got []string
			for _, w := range Policy(tenant, policy.For(tenant)) {
				got = append(got, w.String())
			}
			expectLines(t, got, c.want)
		})
	}
}
