package inventory

import (
	"maps"
	"slices"
)

// TenantOf returns the namespace's tenant, which is empty outside every tenant,
// and whether the namespace is known at all.
func (inv *Inventory) TenantOf(namespace string) (tenant string, known bool) {
	inv.mu.RLock()
	defer inv.mu.RUnlock()
	tenant, known = inv.tenantOf[namespace]
	return tenant, known
}

// Namespaces returns those that carry the tenant's label, sorted.
func (inv *Inventory) Namespaces(tenant string) []string {
	inv.mu.RLock()
	defer inv.mu.RUnlock()
	return slices.Sorted(maps.Keys(inv.members[tenant]))
}

// SetNamespace records the value of a namespace's tenant label.
func (inv *Inventory) SetNamespace(name, tenant string) {
	inv.mu.Lock()
	defer inv.mu.Unlock()
	inv.assign(name, tenant)
}

// DeleteNamespace forgets the namespace.
func (inv *Inventory) DeleteNamespace(name string) {
	inv.mu.Lock()
	defer inv.mu.Unlock()
	inv.assign(name, "")
	delete(inv.tenantOf, name)
}

func (inv *Inventory) assign(namespace, tenant string) {
	previous := inv.tenantOf[namespace]
	inv.tenantOf[namespace] = tenant
	if previous == tenant {
		return
	}
	inv.members.remove(previous, namespace)
	if tenant != "" {
		inv.members.add(tenant, namespace)
	}
	inv.refresh(inv.byNamespace[namespace])
	inv.refresh(inv.dependents[namespace])
	inv.tenantChanged(previous)
	inv.tenantChanged(tenant)
}
