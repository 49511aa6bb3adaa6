// Package suggest drafts the Tenants that admit what a cluster runs now, and finds the names that several groups of namespaces use.
package suggest

import (
	"cmp"
	"encoding/json"
	"maps"
	"slices"

	jsonpatch "gopkg.in/evanphx/json-patch.v4"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	utilruntime "k8s.io/apimachinery/pkg/util/runtime"

	"github.com/hostfence/hostfence/api/v1beta3"
	"github.com/hostfence/hostfence/internal/cli/cluster"
	"github.com/hostfence/hostfence/internal/tenancy"
)

// Tenant returns the group's Tenant as it is stored, if it is, with the drafted policy, what it needs and the namespaces that it
// lacks. It repeats nothing that the defaults give. The notes say what deserves a look before it is applied. needs is nil for a group without namespaces.
func (d *Draft) Tenant(needs *Needs) (t *v1beta3.Tenant, notes []string) {
	s := d.nameUses.state
	needs = cmp.Or(needs, &Needs{})
	t = &v1beta3.Tenant{ObjectMeta: metav1.ObjectMeta{Name: d.group}}
	t.SetGroupVersionKind(v1beta3.GroupVersion.WithKind("Tenant"))
	before := inForce(s, d.group)
	after := before.Spec.DeepCopy()
	if stored := s.Tenants[d.group]; stored != nil {
		t.Labels, t.Annotations, t.Spec = stored.Labels, maps.Clone(stored.Annotations), stored.Written.Spec
		delete(t.Annotations, corev1.LastAppliedConfigAnnotation)
	} else {
		// A new Tenant only warns, since a team also runs what is not stored now, such as a CI job's Pod.
		after.RulesMode = cmp.Or(after.RulesMode, v1beta3.ModeWarn)
	}
	after.HostValidationConfig = d.HostValidationConfig.DeepCopy()
	if after.HostValidationConfig.DenyWildcards == nil && before.Defaulted.Sets("hostValidationConfig.denyWildcards") {
		after.HostValidationConfig.DenyWildcards = new(false)
	}
	for _, name := range needs.namespaces {
		if s.TenantOf[name] != d.group && !tenancy.Lists(before, name) {
			after.Namespaces.WithoutTenantPrefix = append(after.Namespaces.WithoutTenantPrefix, name)
		}
	}
	notes = slices.Concat(d.Notes, needs.draftRules(after), needs.draftAccess(&after.AccessControl))
	t.Spec = withChanges(t.Spec, before.Spec, *after)
	return t, notes
}

// inForce returns the group's Tenant with its spec in force. For a group without one, that is what the defaults give.
func inForce(s *cluster.State, group string) *v1beta3.Tenant {
	if t := s.Tenant(group); t != nil {
		return t
	}
	return s.InForce(&v1beta3.Tenant{ObjectMeta: metav1.ObjectMeta{Name: group}})
}

// withChanges returns written, with each field in which after differs from before.
func withChanges(written, before, after v1beta3.TenantSpec) (result v1beta3.TenantSpec) {
	encode := func(spec v1beta3.TenantSpec) []byte {
		encoded, err := json.Marshal(spec)
		utilruntime.Must(err)
		return encoded
	}
	patch, err := jsonpatch.CreateMergePatch(encode(before), encode(after))
	utilruntime.Must(err)
	patched, err := jsonpatch.MergePatch(encode(written), patch)
	utilruntime.Must(err)
	utilruntime.Must(json.Unmarshal(patched, &result))
	return result
}
