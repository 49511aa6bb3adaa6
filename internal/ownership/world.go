// Package ownership decides which tenant may have a hostname. It is pure; package
// reservation makes its decisions atomic across replicas.
//
// Its terms:
//
//   - A use is a stored Ingress, route or Gateway that takes traffic for a name.
//   - A right is how a tenant's policy admits a name: Listed is the strongest, then a name
//     in an exclusive domain, then Matched and Generated, then Ungranted.
//   - The holder is the tenant that has a name. A rival is another tenant whose name or
//     wildcard conflicts with it.
//   - A record is a HostClaim, which stores who the holder is. A claim is never a HostClaim
//     here: it is a claims.Claim, one host in one field of an object.
package ownership

import (
	"iter"
	"slices"

	"github.com/hostfence/hostfence/internal/hosts/claims"
	"github.com/hostfence/hostfence/internal/hosts/hostname"
	"github.com/hostfence/hostfence/internal/hosts/policy"
)

// World is the state of the cluster that a decision reads. It must not change during the
// decision.
type World interface {
	// Policy is policy.Missing for an unknown tenant.
	Policy(tenant string) *policy.Policy
	// Record is nil if the name has no HostClaim.
	Record(hostname.Name) *Record
	// Uses are the stored objects that take traffic for exactly this name or wildcard.
	Uses(hostname.Name) []Use
	// ListedBy returns the tenants that have the name in their allowed list. They must not be changed.
	ListedBy(hostname.Name) []string
	// ExclusiveTo returns the tenants that have exactly this exclusive domain. They must not be changed.
	ExclusiveTo(domain hostname.Name) []string
	// Below yields at least every used or recorded name within the wildcard's reach.
	Below(hostname.Pattern) iter.Seq[hostname.Name]
	// ReservedBelow yields at least every listed name and exclusive domain within the wildcard's reach.
	ReservedBelow(hostname.Pattern) iter.Seq[hostname.Name]
	// Names returns every used, recorded or listed name, and each exclusive domain with its wildcard. It may repeat some.
	Names() []hostname.Name
}

// Use is one stored object's use of a name.
type Use struct {
	Object *claims.Object
	// Tenant is empty outside every tenant.
	Tenant    string
	Reach     hostname.Reach
	Generated bool
	Warn      bool
	Solver    bool
	// BeatsExactNames is claims.Claim.BeatsExactNames.
	BeatsExactNames bool
}

// Outside reports whether the object is an Ingress or route in a namespace that belongs to
// no tenant. A listener or an ACME solver in such a namespace does not count: it keeps no
// tenant from using the name.
func (u Use) Outside() bool { return u.Tenant == "" && u.Object.Listeners == nil && !u.Solver }

// Overrides replace some of a World's policies and records: with ones just read from the
// API server, or with a proposed policy whose effect is being previewed.
type Overrides struct {
	Policies map[string]*policy.Policy
	// Records has nil for a name that is known to have none.
	Records map[hostname.Name]*Record
	// Namespaces has the tenant that each would have after a change of its label.
	Namespaces map[string]string
}

// Apply returns a view of w with the overrides in place. It does not change w.
func (o Overrides) Apply(w World) World { return overridden{w, o} }

type overridden struct {
	World
	with Overrides
}

func (o overridden) Policy(tenant string) *policy.Policy {
	if p, ok := o.with.Policies[tenant]; ok {
		return p
	}
	return o.World.Policy(tenant)
}

func (o overridden) Record(name hostname.Name) *Record {
	if r, ok := o.with.Records[name]; ok {
		return r
	}
	r := o.World.Record(name)
	if r == nil || len(o.with.Namespaces) == 0 {
		return r
	}
	for _, use := range o.World.Uses(name) {
		if to, moves := o.with.Namespaces[use.Object.Namespace]; moves && use.Tenant == r.Tenant && to != use.Tenant {
			return r.AfterMove(o.Uses(name), use.Tenant, to)
		}
	}
	return r
}

func (o overridden) Uses(name hostname.Name) []Use {
	uses := o.World.Uses(name)
	if len(o.with.Namespaces) == 0 {
		return uses
	}
	uses = slices.Clone(uses)
	for i, use := range uses {
		if to, moves := o.with.Namespaces[use.Object.Namespace]; moves {
			uses[i].Tenant = to
		}
	}
	return uses
}

// ListedBy adds every tenant whose policy differs from the World's, whether or not it lists the name.
// The caller checks each against its policy.
func (o overridden) ListedBy(name hostname.Name) []string {
	return o.withChangedTenants(o.World.ListedBy(name))
}

// ExclusiveTo adds the same tenants as ListedBy.
func (o overridden) ExclusiveTo(domain hostname.Name) []string {
	return o.withChangedTenants(o.World.ExclusiveTo(domain))
}

func (o overridden) withChangedTenants(tenants []string) []string {
	tenants = slices.Clip(tenants)
	for tenant, p := range o.with.Policies {
		if p != o.World.Policy(tenant) {
			tenants = append(tenants, tenant)
		}
	}
	return tenants
}

// ReservedBelow adds what the overridden policies reserve.
func (o overridden) ReservedBelow(wildcard hostname.Pattern) iter.Seq[hostname.Name] {
	names := slices.Collect(o.World.ReservedBelow(wildcard))
	for tenant, p := range o.with.Policies {
		if p != o.World.Policy(tenant) {
			names = append(names, slices.DeleteFunc(Reserves(p), func(name hostname.Name) bool { return !wildcard.Covers(name) })...)
		}
	}
	return slices.Values(names)
}
