package policy

import (
	"fmt"
	"testing"

	"github.com/hostfence/hostfence/api/v1beta3"
	"github.com/hostfence/hostfence/internal/hosts/hostname"
)

func hairpinningPolicy(allowlist ...string) *Policy {
	t := &v1beta3.Tenant{}
	t.Spec.RouteServices.Hairpinning = v1beta3.Hairpinning{Enabled: new(true), Allowlist: allowlist}
	return For(t)
}

func TestAllowlistWildcardCoversExactlyOneLabel(t *testing.T) {
	h := hairpinningPolicy("WAF.example.com.", "*.svc.example.com").Hairpinning
	for name, want := range map[hostname.Name]hostname.Name{
		"waf.example.com":             "waf.example.com",
		"a.svc.example.com":           "*.svc.example.com",
		"a.waf.example.com":           "",
		"svc.example.com":             "",
		"a.b.svc.example.com":         "",
		"evil-svc.example.com":        "",
		"a.svc.example.com.evil.test": "",
		"localhost":                   "",
		"":                            "",
	} {
		if got := h.Entry(name); got != want {
			t.Errorf("%q: got %q, want %q", name, got, want)
		}
	}
}

func TestAllowlistRefusalsNameTheFixAndTurnHairpinningOff(t *testing.T) {
	const regex = `regular expressions are not supported here; write a name, or "*." and a domain`
	const misplaced = `"*" can only be the whole first label, as in "*.example.com"`
	for entry, fix := range map[string]string{
		"*":                     misplaced,
		"*.com":                 `it covers anybody's names; put the wildcard under a domain, as in "*.example.com"`,
		"*.co.uk":               `it covers anybody's names; put the wildcard under a domain, as in "*.example.co.uk"`,
		"*.*.example.com":       misplaced,
		"a.*.example.com":       misplaced,
		`^waf\.example\.com$`:   regex,
		"https://a.example.com": `it is a URL, not a hostname; write "a.example.com"`,
		"a.example.com:443":     `a hostname has no port; write "a.example.com"`,
	} {
		p := hairpinningPolicy("waf.example.com", entry)
		want := fmt.Sprintf("spec.routeServices.hairpinning.allowlist[1]: Invalid value: %q: %s", entry, fix)
		if len(p.Errors) != 1 || p.Errors[0].Error() != want || p.Hairpinning.Enabled {
			t.Errorf("got  %v\nwant %s", p.Errors, want)
		}
	}
}
