package inventory

import (
	"slices"

	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/hostfence/hostfence/internal/hosts/hostname"
	"github.com/hostfence/hostfence/internal/ownership"
)

// fanOut collects what one write changed, and then tells the watchers of each name and
// tenant concerned, once. A nil fanOut does nothing.
type fanOut struct {
	inv     *Inventory
	changes sets.Set[nameChange]
	// policies has, for each tenant whose policy changed, the names that it reserved or reserves.
	policies map[string][]hostname.Name
	// offersChanged is true if Inventory.Offers has changed.
	offersChanged bool

	// names and tenants are whom to tell.
	names   sets.Set[hostname.Name]
	tenants sets.Set[string]
	// wildcardTenants spares reading a wildcard's uses again for each name under it.
	wildcardTenants map[hostname.Name][]string
}

// nameChange says that the tenant's use or record of the name changed. With tenant "", every
// tenant counts as a rival.
type nameChange struct {
	name   hostname.Name
	tenant string
}

func newFanOut(inv *Inventory) *fanOut {
	return &fanOut{
		inv: inv, changes: sets.Set[nameChange]{}, policies: map[string][]hostname.Name{},
		names: sets.Set[hostname.Name]{}, tenants: sets.Set[string]{}, wildcardTenants: map[hostname.Name][]string{},
	}
}

func (f *fanOut) nameChanged(name hostname.Name, tenant string) {
	if f != nil {
		f.changes.Insert(nameChange{name, tenant})
	}
}

func (f *fanOut) tenantChanged(tenant string) {
	if f != nil && tenant != "" {
		f.tenants.Insert(tenant)
	}
}

func (f *fanOut) policyChanged(tenant string, listed []hostname.Name) {
	if f != nil {
		f.policies[tenant] = listed
		f.tenantChanged(tenant)
	}
}

func (f *fanOut) run() {
	if f == nil {
		return
	}
	for tenant, listed := range f.policies {
		f.spreadPolicy(tenant, listed)
	}
	for change := range f.changes {
		f.spread(change)
	}
	for name := range f.names {
		for _, changed := range f.inv.nameWatchers {
			changed(string(name))
		}
		for _, use := range f.inv.uses[name] {
			f.tenantChanged(use.Tenant)
		}
	}
	for tenant := range f.tenants {
		for _, changed := range f.inv.tenantWatchers {
			changed(tenant)
		}
	}
	if f.offersChanged {
		for _, changed := range f.inv.offerWatchers {
			changed()
		}
	}
}

// spreadPolicy adds every name that the tenant's new policy can affect: those that it
// reserved or reserves, and those that it uses or has on record.
func (f *fanOut) spreadPolicy(tenant string, listed []hostname.Name) {
	for _, name := range listed {
		if f.inv.usedOrRecorded(name) {
			f.nameChanged(name, "")
			continue
		}
		// Even an unused name is in the way of a wildcard that beats exact names.
		for domain := range name.Ancestors() {
			if wildcard := domain.Wildcard(); !f.names.Has(wildcard) && f.hasRival(wildcard, tenant, wildcard) {
				f.names.Insert(wildcard)
			}
		}
	}
	for name := range f.inv.recordsOf[tenant].all {
		f.nameChanged(name, "")
	}
	for name := range f.inv.tallies[tenant].uses {
		f.nameChanged(name, "")
	}
}

// spread adds the name, and the overlapping names and wildcards that could conflict with
// it. Judging a wildcard reads every name under it, so the others are left out.
func (f *fanOut) spread(c nameChange) {
	f.names.Insert(c.name)
	if f.hasRival(c.name, c.tenant, c.name) {
		c.tenant = "" // The holder may change, which affects the tenant's own wildcards too.
	}
	related := func(other, inner hostname.Name) {
		if !f.names.Has(other) && f.hasRival(other, c.tenant, inner) {
			f.names.Insert(other)
		}
	}
	for domain := range c.name.Ancestors() {
		related(domain.Wildcard(), c.name)
	}
	if c.name.IsWildcard() {
		for below := range f.inv.below(c.name.Reaching(hostname.AnyDepth)) {
			related(below, below)
		}
	}
}

// hasRival reports whether another tenant uses name or has its record, and does not share
// inner with tenant. Of a wildcard and a name under it, inner is the name.
func (f *fanOut) hasRival(name hostname.Name, tenant string, inner hostname.Name) bool {
	rival := func(other string) bool {
		return other != tenant && other != "" && !ownership.Shares(f.inv.policy(tenant), f.inv.policy(other), inner)
	}
	if record := f.inv.records[name]; record != nil && rival(record.Tenant) {
		return true
	}
	uses := f.inv.uses[name]
	if !name.IsWildcard() || len(uses) < 2 {
		return slices.ContainsFunc(uses, func(u ownership.Use) bool { return rival(u.Tenant) })
	}
	tenants, known := f.wildcardTenants[name]
	if !known {
		for _, use := range uses {
			tenants = append(tenants, use.Tenant)
		}
		slices.Sort(tenants)
		tenants = slices.Compact(tenants)
		f.wildcardTenants[name] = tenants
	}
	return slices.ContainsFunc(tenants, rival)
}
