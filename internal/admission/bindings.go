package admission

import (
	"fmt"

	"github.com/hostfence/hostfence/api/v1beta3"
	"github.com/hostfence/hostfence/internal/tenancy"
)

// BindingWarnings finds the namespaces that spec.accessControl.bindings names in full, and that exist outside the tenant.
func (j Judge) BindingWarnings(t *v1beta3.Tenant) (all []string) {
	for i, b := range t.Spec.AccessControl.Bindings {
		for k, name := range b.Namespaces {
			if owner, exists := j.Inventory.TenantOf(name); exists && owner != t.Name && !tenancy.Lists(t, name) {
				all = append(all, fmt.Sprintf("spec.accessControl.bindings[%d].namespaces[%d]: %q is not in this tenant, so the entry gives nothing there.", i, k, name))
			}
		}
	}
	return all
}
