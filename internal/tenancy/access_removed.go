package tenancy

import (
	"cmp"
	"fmt"
	"slices"

	rbacv1 "k8s.io/api/rbac/v1"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/hostfence/hostfence/api/v1beta3"
	"github.com/hostfence/hostfence/internal/wording"
)

// Revokes reports whether someone may lose a role when the Tenant changes from before to after.
func Revokes(before, after *v1beta3.Tenant) bool {
	return hasPrivateSandboxes(after) && !hasPrivateSandboxes(before) ||
		before.Spec.Namespaces.SelfService != nil && after.Spec.Namespaces.SelfService == nil ||
		before.Spec.Suspended == nil && after.Spec.Suspended != nil ||
		after.DeletionTimestamp != nil && len(Grants(before)) > 0 ||
		len(losers(before, after, func(had, has v1beta3.Role) bool { return had == has })) > 0
}

// Removed returns the members who lose a role somewhere when the Tenant changes from before to after, and have no higher one there then.
func Removed(before, after *v1beta3.Tenant) sets.Set[rbacv1.Subject] {
	ranks := []v1beta3.Role{v1beta3.RoleViewer, v1beta3.RoleEditor, v1beta3.RoleOwner}
	return losers(before, after, func(had, has v1beta3.Role) bool { return slices.Index(ranks, has) >= slices.Index(ranks, had) })
}

// losers returns the subjects of a grant in before that no grant in after replaces. suffices compares their Roles.
// Patterns are compared as text, so in doubt a subject counts as losing.
func losers(before, after *v1beta3.Tenant, suffices func(had, has v1beta3.Role) bool) sets.Set[rbacv1.Subject] {
	lost, now := sets.New[rbacv1.Subject](), Grants(after)
	for _, had := range Grants(before) {
		left := sets.New(had.Subjects...)
		for _, has := range now {
			if has.ClusterRole == had.ClusterRole && suffices(had.Role, has.Role) &&
				(has.Namespaces == nil || had.Namespaces != nil && sets.New(has.Namespaces...).HasAll(had.Namespaces...)) {
				left.Delete(has.Subjects...)
			}
		}
		lost.Insert(left.UnsortedList()...)
	}
	return lost
}

// IsOwnBinding reports whether the object is a RoleBinding that hostfence keeps for a Tenant.
func IsOwnBinding(o Object) bool {
	_, isBinding := o.(*rbacv1.RoleBinding)
	return isBinding && o.GetLabels()[OwnerLabel] != "" && isRoleBindingName("", o.GetName())
}

// StillBound returns a warning if the binding is not hostfence's and names one of the removed members, or else "".
func StillBound(removed sets.Set[rbacv1.Subject], b *rbacv1.RoleBinding) string {
	var named []rbacv1.Subject
	for _, s := range b.Subjects {
		if s.Kind == rbacv1.ServiceAccountKind {
			// A Tenant lists a ServiceAccount as a user.
			s.Kind, s.Name = rbacv1.UserKind, "system:serviceaccount:"+cmp.Or(s.Namespace, b.Namespace)+":"+s.Name
		}
		if member := (rbacv1.Subject{APIGroup: rbacv1.GroupName, Kind: s.Kind, Name: s.Name}); removed.Has(member) {
			named = append(named, member)
		}
	}
	if len(named) == 0 || IsOwnBinding(b) {
		return ""
	}
	who := fmt.Sprintf("%s %.100q", named[0].Kind, named[0].Name)
	if more := len(sets.New(named...)) - 1; more > 0 {
		who += wording.AndMore(more) + " of those removed"
	}
	return fmt.Sprintf("Access: RoleBinding %.100q in %s still gives %s %.100q to %s. Edit or delete it.", b.Name, b.Namespace, b.RoleRef.Kind, b.RoleRef.Name, who)
}
