package tenancy

import (
	"cmp"
	"slices"

	rbacv1 "k8s.io/api/rbac/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/hostfence/hostfence/api/v1beta3"
)

// Grant is the role that one part of spec.accessControl gives: owners, editors, viewers, or an entry of bindings.
type Grant struct {
	// Subjects are users and groups, sorted. There is at least one.
	Subjects []rbacv1.Subject
	// Exactly one of Role and ClusterRole is set. A ClusterRole takes effect only if the manager may bind it.
	Role        v1beta3.Role
	ClusterRole string
	// Namespaces are names in which * stands for any text. Nil means all of the tenant's.
	Namespaces []string
	// Field is where the Tenant says so, such as spec.accessControl.bindings[2].
	Field *field.Path
}

// Grants returns all that the Tenant gives, in field order. What is malformed in an entry gives nothing.
func Grants(t *v1beta3.Tenant) (all []Grant) {
	for _, r := range roles(t) {
		all = append(all, Grant{Subjects: subjectsOf(r.members), Role: r.name, Field: accessPath(r.list())})
	}
	for i, b := range t.Spec.AccessControl.Bindings {
		path := accessPath("bindings").Index(i)
		patterns := slices.DeleteFunc(slices.Clone(b.Namespaces), func(pattern string) bool { return !isNamespacePattern(pattern) })
		if checkRole(b, path) == nil && (b.Namespaces == nil || len(patterns) > 0) {
			all = append(all, Grant{Subjects: subjectsOf(membersOf(b)), Role: b.Role, ClusterRole: b.ClusterRole, Namespaces: patterns, Field: path})
		}
	}
	return slices.DeleteFunc(all, func(g Grant) bool { return len(g.Subjects) == 0 })
}

// GrantsIn says who has which role in the namespace, which need not exist yet. Without the tenant's label
// nobody has one. In a private sandbox only its user does, where the Tenant names that user. A suspension lowers the roles.
func GrantsIn(t *v1beta3.Tenant, ns metav1.Object) []Grant { return grantsIn(t, Grants(t), ns) }

// grantsIn takes the Tenant's Grants, and does not change them.
func grantsIn(t *v1beta3.Tenant, grants []Grant, ns metav1.Object) (all []Grant) {
	if Of(ns.GetLabels()) != t.Name {
		return nil
	}
	for _, g := range grants {
		if user := privateTo(t, ns); user != "" {
			g.Subjects = Among(g.Subjects, subjectsOf(v1beta3.Members{Users: []string{user}}))
		}
		if t.Spec.Suspended != nil {
			g = whileSuspended(g, ns)
		}
		if len(g.Subjects) > 0 && (g.Namespaces == nil || MatchesAny(g.Namespaces, ns.GetName())) {
			all = append(all, g)
		}
	}
	return all
}

// Subjects returns everyone whom the grants name, each once and sorted.
func Subjects(grants []Grant) (all []rbacv1.Subject) {
	for _, g := range grants {
		all = append(all, g.Subjects...)
	}
	slices.SortFunc(all, func(a, b rbacv1.Subject) int { return cmp.Or(cmp.Compare(a.Kind, b.Kind), cmp.Compare(a.Name, b.Name)) })
	return slices.Compact(all)
}

// IsMember reports whether any of the Tenant's grants names the user, or one of the groups.
func IsMember(t *v1beta3.Tenant, user string, groups []string) bool {
	return len(Among(Subjects(Grants(t)), subjectsOf(v1beta3.Members{Users: []string{user}, Groups: groups}))) > 0
}

// WithRole returns the grants of that Role.
func WithRole(grants []Grant, role v1beta3.Role) []Grant {
	return slices.DeleteFunc(slices.Clone(grants), func(g Grant) bool { return g.Role != role })
}

// privateTo returns the user of a private sandbox, or "" for any other namespace.
func privateTo(t *v1beta3.Tenant, ns metav1.Object) string {
	if !hasPrivateSandboxes(t) {
		return ""
	}
	return ns.GetAnnotations()[SandboxOf]
}

func membersOf(b v1beta3.Binding) v1beta3.Members {
	return v1beta3.Members{Users: b.Users, Groups: b.Groups}
}

func accessPath(name string) *field.Path { return field.NewPath("spec", "accessControl", name) }
