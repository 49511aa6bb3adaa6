// Package suggest drafts the Tenants that admit what a cluster runs now, and finds the names that several groups of namespaces use.
package suggest

import (
	"cmp"
	"maps"
	"slices"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/hostfence/hostfence/api/v1beta3"
)

// Tenant returns the group's Tenant as it is stored, if it is, with the drafted policy, what it needs and the namespaces
// that it lacks. The notes say what deserves a look before it is applied. needs is nil for a group without namespaces.
func (d *Draft) Tenant(needs *Needs) (t *v1beta3.Tenant, notes []string) {
	s := d.nameUses.state
	needs = cmp.Or(needs, &Needs{})
	// A new Tenant only warns, since a team also runs what is not stored now, such as a CI job's Pod.
	t = &v1beta3.Tenant{ObjectMeta: metav1.ObjectMeta{Name: d.group}, Spec: v1beta3.TenantSpec{RulesMode: v1beta3.ModeWarn}}
	t.SetGroupVersionKind(v1beta3.GroupVersion.WithKind("Tenant"))
	if stored := s.Tenant(d.group); stored != nil {
		t.Labels, t.Annotations, t.Spec = stored.Labels, maps.Clone(stored.Annotations), *stored.Spec.DeepCopy()
		delete(t.Annotations, corev1.LastAppliedConfigAnnotation)
	}
	t.Spec.HostValidationConfig = &d.HostValidationConfig
	for _, name := range needs.namespaces {
		if s.TenantOf[name] != d.group {
			t.Spec.Namespaces.WithoutTenantPrefix = append(t.Spec.Namespaces.WithoutTenantPrefix, name)
		}
	}
	return t, slices.Concat(d.Notes, needs.draftRules(&t.Spec), needs.draftAccess(&t.Spec.AccessControl))
}
