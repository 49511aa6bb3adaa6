package lint

import (
	"slices"
	"strings"
	"testing"

	"github.com/hostfence/hostfence/api/v1beta3"
	"github.com/hostfence/hostfence/internal/hosts/policy"
)

type config = v1beta3.HostValidationConfig

func warningsFor(cfg *config) (lines []string, p *policy.Policy) {
	tenant := &v1beta3.Tenant{Spec: v1beta3.TenantSpec{HostValidationConfig: cfg}}
	p = policy.For(tenant)
	for _, w := range Policy(tenant, p) {
		lines = append(lines, w.String())
	}
	return lines, p
}

func expectLines(t *testing.T, got, want []string) {
	t.Helper()
	if !slices.Equal(got, want) {
		t.Errorf("got:\n%s\nwant:\n%s", strings.Join(got, "\n"), strings.Join(want, "\n"))
	}
}

func TestPolicy(t *testing.T) {
	const (
		at     = "spec.hostValidationConfig"
		suffix = " is a public suffix, so this grants everybody's names under it; list a domain of your own"
	)
	for name, c := range map[string]struct {
		cfg  *config
		want []string
	}{
		"no config is no mistake": {},
		"the sample is sound": {cfg: &config{
			Allowed: []string{"gateway.saap.dev", "console.saap.dev", "*.saap.prod"}, AllowedRegex: `^[a-zA-Z0-9-]+\.saap\.dev$`}},
		"a broken policy has errors instead": {cfg: &config{AllowedDomains: []string{"com"}, AllowedRegex: "("}},
		"private top-level domains are the cluster's own": {cfg: &config{
			Allowed: []string{"*.local"}, AllowedDomains: []string{"internal", "cluster.local", "acme.co.uk"}}},
		"a config without a grant": {&config{DenyWildcards: new(true), Shared: []string{"a.acme.com"}}, []string{
			at + ": it has no grant, so the tenant may use every name that no other tenant holds; set allowed, allowedDomains or allowedRegex"}},
		"public suffixes keep the index as written": {&config{AllowedDomains: []string{"z.com", "CO.uk.", "github.io", "ck"}}, []string{
			at + `.allowedDomains[1]: "co.uk"` + suffix, at + `.allowedDomains[2]: "github.io"` + suffix, at + `.allowedDomains[3]: "ck"` + suffix}},
		"a wildcard over a public suffix": {&config{Allowed: []string{"github.io", "*.com"}}, []string{
			at + `.allowed[1]: "*.com" is a wildcard over a public suffix, where anybody can have a name; put it under a domain of your own`}},
		"a cancelled wildcard": {&config{Allowed: []string{"acme.com", "*.acme.com"}, DenyWildcards: new(true)}, []string{
			at + `.allowed[1]: "*.acme.com" has no effect, because denyWildcards denies every wildcard; remove the entry or unset denyWildcards`}},
		"a full list is cut and says so": {&config{AllowedDomains: slices.Repeat([]string{"com"}, 10_000)}, []string{
			at + `.allowedDomains[0]: "com"` + suffix, at + `.allowedDomains[1]: "com"` + suffix, at + `.allowedDomains[2]: "com"` + suffix,
			at + ".allowedDomains: only the first 3 of 10000 warnings are shown; fix them to see the rest"}},
	} {
		t.Run(name, func(t *testing.T) {
			got, _ := warningsFor(c.cfg)
			expectLines(t, got, c.want)
		})
	}
}
