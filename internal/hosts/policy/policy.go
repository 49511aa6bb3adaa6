package policy

import (
	"slices"

	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/hostfence/hostfence/api/v1beta3"
	"github.com/hostfence/hostfence/internal/hosts/claims"
	"github.com/hostfence/hostfence/internal/hosts/hostname"
)

// Policy is what one generation of one Tenant permits. It is immutable.
type Policy struct {
	Tenant     string
	UID        types.UID
	Generation int64
	// defaults says which the Tenant had, and what they set.
	defaults v1beta3.Defaulted
	// Hosts is nil while the Tenant is missing or broken. Such a policy admits nothing.
	Hosts *Matcher
	// Hairpinning is off while the Tenant is missing or broken.
	Hairpinning Hairpinning
	// RequiredService is zero if there is none. It holds while the Tenant is broken too.
	RequiredService types.NamespacedName
	// Suspended is Tenant.WhySuspended. Check ignores it, so that a suspended tenant keeps its names.
	Suspended string
	// exclusive holds while the Tenant is broken too, since no HostClaim keeps such names for it.
	exclusive nameSet
	// last is what a deleted Tenant permitted. It is nil otherwise.
	last *Policy
	// Errors say why a Tenant is broken.
	Errors field.ErrorList
}

// Placeholder is listed by a policy that is to admit no name, because one with no grant admits every name.
const Placeholder = "none.invalid"

// For compiles the Tenant, with every exception in force. At ends them.
func For(t *v1beta3.Tenant) *Policy {
	p := &Policy{Tenant: t.Name, UID: t.UID, Generation: t.Generation, defaults: t.Defaulted, RequiredService: types.NamespacedName(t.Spec.RouteServices.Required)}
	p.Suspended = t.WhySuspended()
	hosts, hostErrs := Compile(t.Spec.HostValidationConfig)
	hairpinning, hairpinErrs := CompileHairpinning(t.Spec.RouteServices.Hairpinning, field.NewPath("spec", "routeServices", "hairpinning", "allowlist"))
	if p.Errors = slices.Concat(hostErrs, hairpinErrs); len(p.Errors) == 0 {
		p.Hosts, p.Hairpinning, p.exclusive = hosts, hairpinning, hosts.exclusive
	} else if cfg := t.Spec.HostValidationConfig; cfg != nil {
		p.exclusive = compileList(nil, cfg.ExclusiveDomains, parseDomain, new(field.ErrorList))
	}
	return p
}

// Missing is the policy for a namespace whose tenant label names no existing Tenant.
func Missing(tenant string) *Policy { return &Policy{Tenant: tenant} }

// MissingAndSuspended is Missing for a namespace that its Tenant left suspended.
func MissingAndSuspended(tenant, why string) *Policy { return &Policy{Tenant: tenant, Suspended: why} }

// Deleted is the policy once p's Tenant is gone. It admits nothing, and differs from Missing only in KeepsExclusive.
func (p *Policy) Deleted() *Policy { return &Policy{Tenant: p.Tenant, last: p} }

// KeepsExclusive reports whether the stored objects of a broken or deleted Tenant still have the name by an exclusive domain.
func (p *Policy) KeepsExclusive(name hostname.Name) bool {
	if p.last != nil {
		p = p.last
	}
	return p.ExclusiveDomain(name) != "" && (p.Hosts == nil || p.Hosts.Check(claims.Claim{Host: hostname.Pattern{Name: name}}) == "")
}

// CompiledFrom reports whether p is the policy of exactly this Tenant, generation and defaults.
func (p *Policy) CompiledFrom(t *v1beta3.Tenant) bool {
	return p != nil && p.UID != "" && p.UID == t.UID && p.Generation == t.Generation && p.defaults.Digest == t.Defaulted.Digest
}

// Exists reports whether there is a Tenant behind the policy, broken or not.
func (p *Policy) Exists() bool { return p.Hosts != nil || len(p.Errors) > 0 }

// Check returns the reason why the claim violates the policy, or "".
func (p *Policy) Check(c claims.Claim) v1beta3.HostReason {
	switch {
	case p.Hosts != nil:
		return p.Hosts.Check(c)
	case p.Exists():
		return v1beta3.PolicyInvalid
	}
	return v1beta3.TenantNotFound
}

// Tolerates reports whether Warn mode, the Tenant's or that of the claim's kind, turns the reason into a warning.
func (p *Policy) Tolerates(c claims.Claim, reason v1beta3.HostReason) bool {
	return p.Hosts != nil && (p.Hosts.warn || c.Warn) &&
		(reason == v1beta3.HostNotAllowed || reason == v1beta3.WildcardDenied || reason == v1beta3.HostRequired)
}

// ExclusiveDomains are the well-formed entries, normalised and sorted. Callers must not change them.
func (p *Policy) ExclusiveDomains() []hostname.Name { return p.exclusive.sorted }

// ExclusiveDomain returns the deepest of them that has the name, or "".
func (p *Policy) ExclusiveDomain(name hostname.Name) hostname.Name {
	return p.exclusive.enclosing(name)
}
