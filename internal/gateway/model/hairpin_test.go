package model

import (
	"testing"

	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/hostfence/hostfence/api/v1beta3"
	"github.com/hostfence/hostfence/internal/hosts/policy"
)

func TestDecide(t *testing.T) {
	settings := func(enabled bool, allowlist ...string) policy.Hairpinning {
		h, errs := policy.CompileHairpinning(v1beta3.Hairpinning{Enabled: new(enabled), Allowlist: allowlist}, field.NewPath("allowlist"))
		if len(errs) > 0 {
			t.Fatal(errs)
		}
		return h
	}
	const chained = "The URL is served by a rule that has a route service itself, and chaining is not supported. Requests get 502."
	var (
		listed, other, open = settings(true, "*.example.com"), settings(true, "auth.example.com"), settings(true)

		entitled, stranger           = Serving{Served: true, Entitled: true}, Serving{Served: true}
		entitledBound, strangerBound = Serving{Served: true, Entitled: true, Guarded: true}, Serving{Served: true, Guarded: true}

		off         = Decision{"External", "HairpinningDisabled", "Hairpinning is off."}
		notServed   = Decision{"External", "NotServed", "The gateway does not serve the URL."}
		notEntitled = Decision{"External", "RouteNotEntitled", `The route that serves "waf.example.com" belongs to a tenant without a grant for that name.`}
		noAllowlist = Decision{"Internal", "NoAllowlist", "The gateway serves the URL, and hairpinning is on without an allowlist."}
	)
	for name, c := range map[string]struct {
		settings policy.Hairpinning
		serving  Serving
		want     Decision
	}{
		"off by default":           {policy.Hairpinning{}, entitled, off},
		"off despite an allowlist": {settings(false, "waf.example.com"), entitled, off},
		"listed and not served":    {listed, Serving{}, notServed},
		"no allowlist, not served": {open, Serving{}, notServed},
		"listed and entitled": {listed, entitled,
			Decision{"Internal", "OnAllowlist", `The gateway serves the URL, and the hairpinning allowlist has "*.example.com".`}},
		"listed and a stranger's": {listed, stranger, notEntitled},
		"not listed": {other, entitled,
			Decision{"External", "NotOnAllowlist", `"waf.example.com" is not on the hairpinning allowlist.`}},
		"no allowlist lets a stranger in":               {open, stranger, noAllowlist},
		"an empty allowlist is none":                    {settings(true, []string{}...), entitled, noAllowlist},
		"a hairpin to a bound rule is a chain":          {listed, entitledBound, Decision{"Internal", "ChainingNotSupported", chained}},
		"so is one to a stranger's":                     {open, strangerBound, Decision{"Internal", "ChainingNotSupported", chained}},
		"so is an external call that would come back":   {settings(false), entitledBound, Decision{"External", "ChainingNotSupported", chained}},
		"a stranger's bound rule breaks no call":        {settings(false), strangerBound, off},
		"a stranger's bound rule breaks no listed call": {listed, strangerBound, notEntitled},
	} {
		if got := DecideHairpin(c.settings, "waf.example.com", c.serving); got != c.want {
			t.Errorf("%s:\ngot  %v\nwant %v", name, got, c.want)
		}
	}
}
