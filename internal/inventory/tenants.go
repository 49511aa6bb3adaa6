package inventory

import (
	"github.com/hostfence/hostfence/api/v1beta3"
	"github.com/hostfence/hostfence/internal/hostname"
	"github.com/hostfence/hostfence/internal/policy"
	"github.com/hostfence/hostfence/internal/tenancy"
)

// Policy returns the tenant's policy, which is policy.Missing if no Tenant is known.
func (inv *Inventory) Policy(tenant string) *policy.Policy {
	inv.mu.RLock()
	defer inv.mu.RUnlock()
	return inv.policy(tenant)
}

func (inv *Inventory) policy(tenant string) *policy.Policy {
	if p := inv.policies[tenant]; p != nil {
		return p
	}
	return policy.Missing(tenant)
}

// PolicyOf returns the policy of exactly this Tenant and generation. It compiles
// only if the inventory holds another, and stores nothing.
func (inv *Inventory) PolicyOf(t *v1beta3.Tenant) *policy.Policy {
	if p := inv.Policy(t.Name); p.CompiledFrom(t) {
		return p
	}
	return policy.For(t)
}

// SetTenant stores the Tenant's policy, compiled once per UID and generation.
func (inv *Inventory) SetTenant(t *v1beta3.Tenant) {
	inv.setPolicy(inv.PolicyOf(t), tenancy.Namespaces(t))
}

// DeleteTenant forgets the policy. The tenant's namespaces keep their label.
func (inv *Inventory) DeleteTenant(name string) { inv.setPolicy(policy.Missing(name), nil) }

func (inv *Inventory) setPolicy(p *policy.Policy, listed []tenancy.Listed) {
	inv.mu.Lock()
	defer inv.mu.Unlock()
	if inv.policies[p.Tenant] == p {
		return
	}
	inv.want(p.Tenant, listed)
	inv.grants.update(inv.policy(p.Tenant), index[hostname.Name, string].remove)
	inv.grants.update(p, index[hostname.Name, string].add)
	if p.Exists() {
		inv.policies[p.Tenant] = p
	} else {
		delete(inv.policies, p.Tenant)
	}
	inv.tenantChanged(p.Tenant)
}
