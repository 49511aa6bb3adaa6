package inventory

import (
	"cmp"
	"maps"
	"slices"
	"time"

	"github.com/hostfence/hostfence/api/v1beta3"
	"github.com/hostfence/hostfence/internal/hosts/hostname"
	"github.com/hostfence/hostfence/internal/hosts/policy"
	"github.com/hostfence/hostfence/internal/ownership"
	"github.com/hostfence/hostfence/internal/tenancy"
)

// Policy returns the tenant's policy, which is policy.Missing if no Tenant is known.
func (inv *Inventory) Policy(tenant string) *policy.Policy {
	inv.mu.RLock()
	defer inv.mu.RUnlock()
	return inv.policy(tenant)
}

func (inv *Inventory) policy(tenant string) *policy.Policy {
	if p := cmp.Or(inv.policies[tenant], inv.deleted[tenant]); p != nil {
		return p
	}
	return policy.Missing(tenant)
}

// PolicyOf returns the policy for this UID and generation of the Tenant: the cached one if
// it matches, or else a newly compiled one, which it does not store.
func (inv *Inventory) PolicyOf(t *v1beta3.Tenant) *policy.Policy {
	if p := inv.Policy(t.Name); p.CompiledFrom(t) {
		return p
	}
	return policy.For(t).At(inv.Time())
}

// Time is the last one given to SetTime.
func (inv *Inventory) Time() time.Time {
	inv.mu.RLock()
	defer inv.mu.RUnlock()
	return inv.now
}

// SetTime ends the exceptions that are over by then, in the stored policies and in later ones.
// Watchers are told as if the Tenant had been edited.
func (inv *Inventory) SetTime(now time.Time) {
	inv.write(func() {
		inv.now = now
		for _, p := range inv.policies {
			if later := p.At(now); later != p {
				inv.setPolicy(later)
			}
		}
	})
}

// SetTenant stores the policy of the Tenant, which has the spec in force. It is compiled once per UID, generation and defaults.
func (inv *Inventory) SetTenant(t *v1beta3.Tenant) {
	p, listed := inv.PolicyOf(t), tenancy.Namespaces(t)
	inv.write(func() {
		if p = p.At(inv.now); inv.policies[p.Tenant] != p {
			inv.setWanted(p.Tenant, listed)
			inv.setPolicy(p)
		}
	})
}

// DeleteTenant forgets the policy. The tenant's namespaces keep their label.
func (inv *Inventory) DeleteTenant(name string) {
	inv.write(func() {
		inv.setWanted(name, nil)
		inv.setPolicy(policy.Missing(name))
	})
}

func (inv *Inventory) setPolicy(p *policy.Policy) {
	var reserved []hostname.Name
	old := inv.policy(p.Tenant)
	for _, m := range []*policy.Matcher{old.Hosts, p.Hosts} {
		if m != nil {
			reserved = append(reserved, m.Allowed()...)
		}
	}
	for _, domain := range changedDomains(old, p) {
		reserved = slices.AppendSeq(append(reserved, domain), inv.below(domain.Wildcard().Reaching(hostname.AnyDepth)))
	}
	inv.grants.update(old, tenantsByName.remove)
	inv.grants.update(p, tenantsByName.add)
	for _, name := range slices.Concat(ownership.Reserves(old), ownership.Reserves(p)) {
		if inv.grants.listed.has(name) || inv.grants.exclusive.has(name) {
			inv.reserved.ReplaceOrInsert(name)
		} else {
			inv.reserved.Delete(name)
		}
	}
	if p.Exists() {
		inv.policies[p.Tenant], inv.policySince[p.Tenant] = p, time.Now()
		delete(inv.deleted, p.Tenant)
	} else {
		if len(old.ExclusiveDomains()) > 0 && inv.members.has(p.Tenant) {
			inv.deleted[p.Tenant] = old.Deleted()
		}
		delete(inv.policies, p.Tenant)
		delete(inv.policySince, p.Tenant)
	}
	inv.pending.policyChanged(p.Tenant, reserved)
}

// changedDomains returns the exclusive domains that only one of the two has.
func changedDomains(a, b *policy.Policy) []hostname.Name {
	return slices.DeleteFunc(slices.Concat(a.ExclusiveDomains(), b.ExclusiveDomains()), func(domain hostname.Name) bool {
		return a.ExclusiveDomain(domain) == b.ExclusiveDomain(domain)
	})
}

// PolicyAge is how long p has been the tenant's cached policy, or zero if it is not.
func (inv *Inventory) PolicyAge(p *policy.Policy) time.Duration {
	inv.mu.RLock()
	defer inv.mu.RUnlock()
	if inv.policies[p.Tenant] != p {
		return 0
	}
	return time.Since(inv.policySince[p.Tenant])
}

// Tenants returns the names of all Tenants, sorted.
func (inv *Inventory) Tenants() []string {
	inv.mu.RLock()
	defer inv.mu.RUnlock()
	return slices.Sorted(maps.Keys(inv.policies))
}
