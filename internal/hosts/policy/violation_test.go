package policy

import (
	"slices"
	"testing"

	"github.com/hostfence/hostfence/api/v1beta3"
	"github.com/hostfence/hostfence/internal/hosts/claims"
)

func TestEachViolationSaysWhatToDo(t *testing.T) {
	sample := policyOf(sampleConfig())
	lists := policyOf(config{Allowed: []string{"shop.example.com"}, AllowedDomains: []string{"red.example.org"}, DenyWildcards: new(true)})
	generated, inherited := claim("web-red.apps.io"), claim("b.sap.dev")
	generated.Generated, inherited.Source = true, claims.FromParent
	redirect := claim("www.a.saap.dev")
	redirect.Redirect = true

	for _, c := range []struct {
		policy *Policy
		claim  claims.Claim
		want   string
	}{
		{sample, claim("evil.example.com"), `HostNotAllowed: tenant "red" may not use "evil.example.com".`},
		{sample, claim("app.saap.prod"), `HostNotAllowed: tenant "red" may not use "app.saap.prod". The entry "*.saap.prod" permits only that wildcard itself; the names under it need "saap.prod" in allowedDomains.`},
		{sample, claim("*.saap.dev"), `HostNotAllowed: tenant "red" may not use "*.saap.dev". A regex never permits a wildcard; it has to be in allowed, or under one of allowedDomains.`},
		{sample, claim("app1.sap.dev"), `HostNotAllowed: tenant "red" may not use "app1.sap.dev". Did you mean "app1.saap.dev"?`},
		{sample, claim("api.v2.saap.dev"), `HostNotAllowed: tenant "red" may not use "api.v2.saap.dev". Did you mean "api-v2.saap.dev"?`},
		{lists, claim("shpo.example.com"), `HostNotAllowed: tenant "red" may not use "shpo.example.com". Did you mean "shop.example.com"?`},
		{lists, claim("a.red.exmple.org"), `HostNotAllowed: tenant "red" may not use "a.red.exmple.org". Did you mean "a.red.example.org"?`},
		{sample, generated, `HostNotAllowed: tenant "red" may not use "web-red.apps.io". OpenShift generates this host, and the policy does not set allowGeneratedHosts.`},
		{sample, inherited, `HostNotAllowed: tenant "red" may not use "b.sap.dev". The route has no spec.hostnames, so it takes this one from its parent's listener.`},
		{sample, redirect, `HostNotAllowed: tenant "red" may not use "www.a.saap.dev". The annotation serves this name too, as a redirect: remove it if you do not need that.`},
		{sample, claim("*"), `HostRequired: tenant "red" may not take every host. Set a host, or ask your platform team for allowCatchAll.`},
		{lists, claim("*.red.example.org"), `WildcardDenied: tenant "red" may not use "*.red.example.org": its Tenant sets denyWildcards. Name each host instead.`},
		{lists, claim("*"), `WildcardDenied: tenant "red" may not take every host: its Tenant sets denyWildcards. Set a host.`},
		{sample, claim("a\nb"), `HostInvalid: tenant "red" may not use "a\nb": '\n' cannot be part of a hostname; use letters, digits, hyphens and dots.`},
		{Missing("red"), claim("a.io"), `TenantNotFound: tenant "red" may not use "a.io": the namespace's label stakater.com/tenant names it, but there is no such Tenant. Apply the Tenant first, or ask your platform team to create it or to correct the label.`},
		{policyOf(config{AllowedRegex: "("}), claim("a.io"), `PolicyInvalid: tenant "red" may not use "a.io": its policy is broken at spec.hostValidationConfig.allowedRegex, so no host can be added. Ask your platform team to repair the Tenant.`},
	} {
		denied, _ := review(t, c.policy, nil, []claims.Claim{c.claim}).Violations()
		if len(denied) != 1 || denied[0].String() != "spec.rules[0].host: "+c.want {
			t.Errorf("got  %v\nwant %s", denied, c.want)
		}
	}
}

func TestDenialListsEveryViolationAndWhatIsAllowed(t *testing.T) {
	p := policyOf(config{
		Allowed:        []string{"g.io", "f.io", "e.io", "d.io", "c.io", "b.io", "a.io"},
		AllowedDomains: []string{"red.dev"}, AllowedRegex: `red-\w+\.apps\.dev`, AllowGeneratedHosts: new(true),
	})
	denied, _ := review(t, p, nil, claimsOf("one.example.com", "a.io", "two.example.com")).Violations()
	const want = `2 violations:
spec.rules[0].host: HostNotAllowed: tenant "red" may not use "one.example.com".
spec.rules[0].host: HostNotAllowed: tenant "red" may not use "two.example.com".
Allowed: "a.io", "b.io", "c.io", "d.io", "e.io" and 2 more; anything in or under "red.dev"; names that match ` + "`red-\\w+\\.apps\\.dev`" + `; hosts that OpenShift generates for Routes.
For anything else, ask your platform team to extend spec.hostValidationConfig of Tenant "red". The Tenant must be applied first.`
	if got := p.Denial(denied); got != want {
		t.Errorf("got:\n%s\nwant:\n%s", got, want)
	}
}

func TestWarningsSayWhyTheObjectWasAdmitted(t *testing.T) {
	p := policyOf(config{Allowed: []string{"a.io"}, Mode: v1beta3.ModeWarn})
	_, warned := review(t, p, claimsOf("old.dev"), claimsOf("old.dev", "new.dev")).Violations()
	want := []string{
		`spec.rules[0].host: HostNotAllowed: tenant "red" may not use "old.dev". Admitted because the object already had it.`,
		`spec.rules[0].host: HostNotAllowed: tenant "red" may not use "new.dev". Admitted because the policy is in Warn mode.`,
	}
	if got := Warnings(warned); !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
	const beside = `spec.rules[0].host: HostNotAllowed: tenant "red" may not use "old.dev". Not a reason for the denial, because the object already had it.`
	if got := WarningsBesideDenial(warned); got[0] != beside {
		t.Errorf("got %q", got)
	}
	if got := Warnings(slices.Repeat(warned, 10)); got[len(got)-1] != "8 more violations are not shown." {
		t.Errorf("got %q", got)
	}
}
