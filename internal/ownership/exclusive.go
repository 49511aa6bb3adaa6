package ownership

import (
	"slices"

	"github.com/hostfence/hostfence/api/v1alpha1"
	"github.com/hostfence/hostfence/internal/hosts/claims"
	"github.com/hostfence/hostfence/internal/hosts/hostname"
	"github.com/hostfence/hostfence/internal/hosts/policy"
)

// ExclusiveOwners returns, sorted, the tenants that have the deepest exclusive domain with the name.
// There are several only if their Tenants were written at the same moment.
func ExclusiveOwners(w World, name hostname.Name) (owners []string) {
	for domain := name.Base(); domain != "" && owners == nil; domain = domain.Parent() {
		for _, tenant := range w.ExclusiveTo(domain) {
			if !slices.Contains(owners, tenant) && w.Policy(tenant).ExclusiveDomain(domain) == domain {
				owners = append(owners, tenant)
			}
		}
	}
	slices.Sort(owners)
	return owners
}

// ReservedFor returns, sorted, the tenants that keep others from the name whether or not they use
// it: those that list it, or else those in whose exclusive domain it is.
func ReservedFor(w World, name hostname.Name) (tenants []string) {
	for _, tenant := range w.ListedBy(name) {
		if !slices.Contains(tenants, tenant) && lists(w.Policy(tenant), name) {
			tenants = append(tenants, tenant)
		}
	}
	if tenants != nil {
		slices.Sort(tenants)
		return tenants
	}
	return ExclusiveOwners(w, name)
}

// Reserves returns the policy's listed names and its exclusive domains.
func Reserves(p *policy.Policy) []hostname.Name {
	if p.Hosts == nil {
		return slices.Clone(p.ExclusiveDomains())
	}
	return slices.Concat(p.Hosts.Allowed(), p.ExclusiveDomains())
}

// coversReserved finds a name under p's wildcard that most routers would leave to its owner: one that is reserved
// for another tenant, or used outside every tenant. It is for a wildcard that beats exact names.
func coversReserved(w World, p claimant) (c Conflict) {
	found := func(holder string) {
		if !c.Exists() || holder < c.Holder {
			c = Conflict{OverReservedName, holder}
		}
	}
	for name := range w.ReservedBelow(p.host) {
		if owners := ReservedFor(w, name); name != p.host.Name && !slices.Contains(owners, p.tenant()) {
			for _, owner := range owners {
				if !Shares(p.policy, w.Policy(owner), name) {
					found(owner)
				}
			}
		}
	}
	for name := range w.Below(p.host) {
		uses := w.Uses(name)
		if i := slices.IndexFunc(uses, Use.Outside); i >= 0 && !name.IsWildcard() && !slices.Contains(ReservedFor(w, name), p.tenant()) && Holder(w, name) != p.tenant() {
			found(uses[i].Object.Ref.String())
		}
	}
	return c
}

// lists reports whether p admits the name by its allowed list.
func lists(p *policy.Policy, name hostname.Name) bool {
	return p.Hosts != nil && rightOf(p, name, false, false) == v1alpha1.RightListed
}

// uncontestable reports whether no other tenant can have an equal right to p's name, which therefore needs no record.
func uncontestable(w World, p claimant) bool {
	return p.rank() == policy.Exclusive && slices.Equal(ExclusiveOwners(w, p.host.Name), []string{p.tenant()})
}

// Predecessor returns the tenant that would hold the name if it were not reserved for another, or "".
// Its own policy admits the name, and its objects use it.
func Predecessor(w World, name hostname.Name) string {
	reserved := ReservedFor(w, name)
	users := slices.DeleteFunc(claimants(w, name), func(p claimant) bool {
		return !p.used || slices.Contains(reserved, p.tenant()) || p.policy.Check(claims.Claim{Host: p.host, Generated: p.generated}) != ""
	})
	if len(reserved) == 0 || len(users) == 0 {
		return ""
	}
	return slices.MinFunc(users, byRight).tenant()
}
