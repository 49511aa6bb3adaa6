package main

import (
	"slices"
	"strings"

	"k8s.io/utils/ptr"

	"github.com/hostfence/hostfence/api/v1beta3"
)

const (
	// contested is granted to every tenant throughout, so no two may ever have overlapping names in it.
	contested = "contested.example.com"
	// moving is granted and taken away, which may leave two tenants with objects for one name.
	moving = "moving.example.com"
	// delegated is inside contested, and exclusive to one tenant throughout. No other may ever have a name in it.
	delegated, delegate = "pay." + contested, "blue"
)

// tenants returns the Tenants' names. Each has one namespace, of the same name.
func tenants() []string { return []string{"amber", "blue", "coral", "dune"} }

// own is granted to one tenant only, and not always.
func own(tenant string) string { return tenant + ".example.org" }

// namesFor returns what the tenant asks for, rightly or not.
func namesFor(tenant string) []string {
	names := []string{"never.example.net", "not" + contested, "a." + own("amber"), "a." + own(tenant), "b." + own(tenant), "a." + delegated, "*." + delegated}
	for _, zone := range []string{"x.", "y.", "z."} {
		names = append(names, "*."+zone+contested, "a."+zone+contested, "b."+zone+contested, zone+contested, zone+moving)
	}
	return names
}

func policyFor(tenant string, hasMoving, hasOwn bool) *v1beta3.HostValidationConfig {
	p := &v1beta3.HostValidationConfig{AllowedDomains: []string{contested}, DenyWildcards: new(tenant == "dune")}
	if tenant == delegate {
		p.ExclusiveDomains = []string{delegated}
	}
	if hasMoving {
		p.AllowedDomains = append(p.AllowedDomains, moving)
	}
	if hasOwn {
		p.AllowedDomains = append(p.AllowedDomains, own(tenant))
	}
	return p
}

func under(host, domain string) bool { return strings.HasSuffix(host, "."+domain) }

// objection returns why the policy forbids the host, or "" if it does not.
func objection(p *v1beta3.HostValidationConfig, host string) v1beta3.HostReason {
	switch {
	case ptr.Deref(p.DenyWildcards, false) && strings.HasPrefix(host, "*."):
		return v1beta3.WildcardDenied
	case !slices.ContainsFunc(p.AllowedDomains, func(domain string) bool { return under(host, domain) }):
		return v1beta3.HostNotAllowed
	}
	return ""
}

// overlap need not know how deep a wildcard reaches: no name of the pool is two labels below one.
func overlap(a, b string) bool {
	covers := func(wildcard, host string) bool {
		return strings.HasPrefix(wildcard, "*.") && under(host, wildcard[2:])
	}
	return a == b || covers(a, b) || covers(b, a)
}
