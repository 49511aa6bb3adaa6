package tenancy

import (
	"crypto/sha256"
	"fmt"
	"maps"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/hostfence/hostfence/api/v1beta3"
)

// ownerGrantsOf returns the grants that make the user, or one of the groups, an owner.
func ownerGrantsOf(t *v1beta3.Tenant, user string, groups []string) []Grant {
	identities := subjectsOf(v1beta3.Members{Users: []string{user}, Groups: groups})
	return slices.DeleteFunc(WithRole(Grants(t), v1beta3.RoleOwner), func(g Grant) bool { return len(Among(g.Subjects, identities)) == 0 })
}

// IsOwner reports whether the Tenant makes the user, or one of the groups, an owner of any of its namespaces.
func IsOwner(t *v1beta3.Tenant, user string, groups []string) bool {
	return len(ownerGrantsOf(t, user, groups)) > 0
}

// ReviewOwner refuses a name that none of an owner's entries in accessControl.bindings matches.
// It has nothing to say about a user who is no owner at all: ask IsOwner.
func ReviewOwner(t *v1beta3.Tenant, user string, groups []string, name string) []Refusal {
	patterns, note := sets.New[string](), ""
	for _, g := range ownerGrantsOf(t, user, groups) {
		if g.Namespaces == nil || MatchesAny(g.Namespaces, name) {
			return nil
		}
		patterns.Insert(g.Namespaces...)
		if t.Defaulted.Has(g.Field.String()) {
			note = t.Defaulted.Note("accessControl.bindings")
		}
	}
	if len(patterns) == 0 {
		return nil
	}
	return []Refusal{{"metadata.name", ReasonNameNotAllowed, fmt.Sprintf(
		"in tenant %q you own only the namespaces that match %s, and not %q. Use such a name, or ask your platform team to extend spec.accessControl.bindings.",
		t.Name, nameSome(sets.List(patterns)), name) + note}}
}

// selfServiceOwners returns those of the grants that come with the rights of self-service. RBAC cannot limit
// a create to some names, so without the admission policy none does. Nor does any in a suspended tenant.
func selfServiceOwners(in Inputs, grants []Grant) []Grant {
	if in.Tenant.Spec.Namespaces.SelfService == nil || !in.SelfServiceConfined || in.Tenant.Spec.Suspended != nil {
		return nil
	}
	return WithRole(grants, v1beta3.RoleOwner)
}

// ownersMayDelete reports whether the namespace gets the SelfServiceBinding.
func ownersMayDelete(t *v1beta3.Tenant, ns *corev1.Namespace) bool {
	return IsSelfService(ns) && privateTo(t, ns) == ""
}

// watcherPrefix begins the name of a watcherRole. The tenant's name, a colon and a hash of the patterns follow.
const watcherPrefix = "hostfence:namespace-watcher:"

// watcherRoles lets owners watch, by name, the namespaces that they may delete: `kubectl delete` does so until
// one has gone. Such a request is in no namespace, so no RoleBinding covers it. Owners with the same patterns share a role.
func watcherRoles(in Inputs) (all []givenRole) {
	if in.NamespacesVisible {
		return nil
	}
	byName := map[string][]Grant{}
	for _, g := range selfServiceOwners(in, in.grants()) {
		sum := sha256.Sum256([]byte(strings.Join(g.Namespaces, ",")))
		name := fmt.Sprintf("%s%s:%x", watcherPrefix, in.Tenant.Name, sum[:8])
		byName[name] = append(byName[name], g)
	}
	for _, name := range slices.Sorted(maps.Keys(byName)) {
		rule, patterns := readNamespaces(), byName[name][0].Namespaces
		for _, ns := range in.Namespaces {
			if ownersMayDelete(in.Tenant, ns) && (patterns == nil || MatchesAny(patterns, ns.Name)) {
				rule.ResourceNames = append(rule.ResourceNames, ns.Name)
			}
		}
		// A rule without names would cover every namespace.
		if len(rule.ResourceNames) > 0 {
			all = append(all, givenRole{name, []rbacv1.PolicyRule{rule}, Subjects(byName[name])})
		}
	}
	return all
}

func readNamespaces() rbacv1.PolicyRule {
	return rbacv1.PolicyRule{APIGroups: []string{corev1.GroupName}, Resources: []string{"namespaces"}, Verbs: []string{"get", "list", "watch"}}
}
